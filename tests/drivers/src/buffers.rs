//! `UniformBuffer`: binding, sharing, and what it leaves alone.

use glow::HasContext;
use ubo_core::{
    AsGlsl, BlockInfo, DynamicBlock, DynamicBuffer, Error, ErrorKind, GlslStruct, Layout,
    ShaderBlocks, UniformBlock, UniformBuffer, UniformStream, field,
};

use crate::harness::{Backend, Gl, Suite, assert_error, on_every_driver};
use crate::spy;

pub fn add(suite: &mut Suite) {
    on_every_driver!(
        suite,
        a_binding_in_the_shader_needs_no_attach,
        one_buffer_serves_two_programs_and_another_replaces_it,
        other_state_is_left_alone,
        a_frame_queries_nothing_and_uploads_once,
        set_spares_a_member_that_lies_inside_the_part,
        a_panic_while_packing_changes_nothing,
        a_range_is_one_call_and_a_whole_list_writes_its_count,
        set_layout_follows_a_reloaded_shader,
        a_reload_checks_every_program_first,
        a_shorter_list_leaves_no_old_element,
    );
}

#[derive(Clone, Copy, Debug, PartialEq, UniformBlock)]
#[ubo(layout = "std140")]
pub struct Pair {
    pub a: f32,
    #[ubo(array)]
    pub b: [f32; 2],
}

pub const PAIR: &str = "uniform Pair { float a; float b[2]; };";
pub const VALUES: [&str; 3] = ["a", "b[0]", "b[1]"];

pub fn pair(a: f32) -> Pair {
    Pair { a, b: [a + 1.0, a + 2.0] }
}

fn a_binding_in_the_shader_needs_no_attach<G: Backend>(gl: &Gl<G>) {
    let program = gl.program(&format!("layout(binding = 2) {PAIR}"), &VALUES);
    unsafe {
        let layout = Pair::bind_layout(&**gl, program).unwrap();
        assert_eq!(layout.binding(), Some(2));
        UniformBuffer::new(&**gl, layout, &pair(1.0)).unwrap().bind(&**gl, 2).unwrap();
    }
    assert_eq!(gl.floats(program, 3), [1.0, 2.0, 3.0]);
}

fn one_buffer_serves_two_programs_and_another_replaces_it<G: Backend>(gl: &Gl<G>) {
    let with_instance = format!("uniform Other {{ vec4 x; }}; {}", PAIR.replace("};", "} pair;"));
    let programs = [gl.program(PAIR, &["b[1]"]), gl.program(&with_instance, &["pair.b[1]", "x.x"])];
    unsafe {
        let layout = Pair::bind_layout(&**gl, programs[0]).unwrap();
        let buffers =
            [1.0, 10.0].map(|a| UniformBuffer::new(&**gl, layout.clone(), &pair(a)).unwrap());
        buffers[0].bind(&**gl, 0).unwrap();
        for program in programs {
            buffers[0].attach(&**gl, program, 5).unwrap();
        }
        for (buffer, expected) in buffers.iter().zip([3.0, 12.0]) {
            buffer.bind(&**gl, 5).unwrap();
            assert_eq!(programs.map(|program| gl.floats(program, 1)[0]), [expected; 2]);
        }
    }
}

fn other_state_is_left_alone<G: Backend>(gl: &Gl<G>) {
    let native = gl.glow();
    let (program, current) = (gl.program(PAIR, &VALUES), gl.program("", &["1"]));
    let gl = &**gl;
    unsafe {
        native.use_program(Some(G::glow_program(current)));
        native.bind_vertex_array(native.create_vertex_array().ok());
        native.bind_buffer(glow::ARRAY_BUFFER, native.create_buffer().ok());
        native.bind_buffer_base(glow::UNIFORM_BUFFER, 0, native.create_buffer().ok());
        let names = [
            glow::CURRENT_PROGRAM,
            glow::VERTEX_ARRAY_BINDING,
            glow::ARRAY_BUFFER_BINDING,
            glow::UNIFORM_BUFFER_BINDING,
        ];
        let state = || {
            (
                names.map(|name| native.get_parameter_i32(name)),
                native.get_parameter_indexed_i32(glow::UNIFORM_BUFFER_BINDING, 0),
            )
        };
        let before = state();
        native.enable(0xDEAD);

        let mut buffer =
            UniformBuffer::new(gl, Pair::bind_layout(gl, program).unwrap(), &pair(1.0)).unwrap();
        buffer.attach(gl, program, 1).unwrap();
        buffer.write(gl, &pair(2.0)).unwrap();
        buffer.write_mapped(gl, &pair(3.0)).unwrap();
        buffer.set(gl, field!(Pair, a), &9.0).unwrap();
        assert_eq!(buffer.read(gl).unwrap(), Pair { a: 9.0, ..pair(3.0) });
        let raw = G::glow_buffer(buffer.raw(gl));
        assert!(native.is_buffer(raw));
        buffer.destroy(gl);
        assert!(!native.is_buffer(raw));

        assert_eq!(state(), before);
        assert_eq!(
            native.get_error(),
            glow::INVALID_ENUM,
            "the host's pending error is still there"
        );
    }
}

fn a_frame_queries_nothing_and_uploads_once<G: Backend>(gl: &Gl<G>) {
    let gl = &spy::context(gl, &[]);
    unsafe {
        let mut buffer = UniformBuffer::new(gl, Layout::std140(), &pair(1.0)).unwrap();
        let mut stream = UniformStream::new(gl, Layout::<Pair>::std140()).unwrap();
        // The first frame may grow the buffer, which is checked with a query.
        stream.upload(gl, [pair(0.0); 100]).unwrap();
        assert_eq!(spy::calls(|| buffer.write(gl, &pair(2.0)).unwrap()), ["glBufferSubData"]);
        assert_eq!(
            spy::calls(|| buffer.set(gl, field!(Pair, b), &[0.0; 2]).unwrap()),
            ["glBufferSubData"]
        );
        assert_eq!(
            spy::calls(|| stream.upload(gl, [pair(1.0); 100]).unwrap()),
            [spy::DISCARDING_MAP]
        );
        assert_eq!(
            spy::calls(|| buffer.write_mapped(gl, &pair(3.0)).unwrap()),
            [spy::DISCARDING_MAP]
        );
        let binding = spy::calls(|| {
            buffer.bind(gl, 1).unwrap();
            stream.bind(gl, 1, 99).unwrap();
        });
        assert_eq!(binding, [""; 0]);
    }
}

fn set_spares_a_member_that_lies_inside_the_part<G: Backend>(gl: &Gl<G>) {
    #[derive(Debug, PartialEq, GlslStruct)]
    struct Inner {
        x: f32,
        y: f32,
    }
    #[derive(Debug, PartialEq, UniformBlock)]
    struct Woven {
        inner: Inner,
        between: f32,
    }
    let mut members = Layout::<Woven>::std140().members().to_vec();
    for (member, offset) in members.iter_mut().zip([8, 0, 4]) {
        member.offset = offset;
    }
    let (gl, layout) = (
        &**gl,
        Layout::from_info(&BlockInfo { members, data_size: 12, ..BlockInfo::default() }).unwrap(),
    );
    let woven = |x, between| Woven { inner: Inner { x, y: -x }, between };
    unsafe {
        let mut buffer = UniformBuffer::new(gl, layout, &woven(1.0, 1.0)).unwrap();
        buffer.write_mapped(gl, &woven(2.0, 2.0)).unwrap();
        buffer.set(gl, field!(Woven, inner), &woven(3.0, 0.0).inner).unwrap();
        assert_eq!(buffer.read(gl).unwrap(), woven(3.0, 2.0));
    }
}

fn a_panic_while_packing_changes_nothing<G: Backend>(gl: &Gl<G>) {
    struct Fuse(Option<u32>);
    impl AsGlsl for Fuse {
        type Repr = u32;
        fn to_glsl(&self) -> u32 {
            self.0.unwrap()
        }
        fn from_glsl(repr: u32) -> Option<Fuse> {
            Some(Fuse(Some(repr)))
        }
    }
    #[derive(UniformBlock)]
    struct Bomb {
        first: f32,
        fuse: Fuse,
    }
    unsafe {
        let mut buffer =
            UniformBuffer::new(&**gl, Layout::std140(), &Bomb { first: 1.0, fuse: Fuse(Some(1)) })
                .unwrap();
        let write = std::panic::AssertUnwindSafe(|| {
            buffer.write_mapped(&**gl, &Bomb { first: 2.0, fuse: Fuse(None) })
        });
        assert!(std::panic::catch_unwind(write).is_err());
        assert_eq!(buffer.read(&**gl).unwrap().first, 1.0);
        buffer.write_mapped(&**gl, &Bomb { first: 2.0, fuse: Fuse(Some(2)) }).unwrap();
        assert_eq!(buffer.read(&**gl).unwrap().fuse.0, Some(2));
    }
}

fn a_range_is_one_call_and_a_whole_list_writes_its_count<G: Backend>(gl: &Gl<G>) {
    #[derive(UniformBlock)]
    struct Skin {
        #[ubo(max = 8)]
        bones: Vec<[[f32; 4]; 4]>,
        #[ubo(max = 6)]
        weights: Vec<f32>,
        #[ubo(len_of = bones)]
        count: i32,
    }
    let values =
        ["count", "bones[0][3][3]", "bones[2][3][3]", "bones[3][3][3]", "weights[1]", "weights[5]"];
    let program =
        gl.program("uniform Skin { mat4 bones[8]; float weights[6]; int count; };", &values);
    let (context, bones) = (&spy::context(gl, &[]), |x: f32, len| vec![[[x; 4]; 4]; len]);
    let skin = |len| Skin { bones: bones(1.0, len), weights: vec![2.0; 6], count: 99 };
    unsafe {
        let mut buffer =
            UniformBuffer::new(context, Skin::bind_layout(context, program).unwrap(), &skin(4))
                .unwrap();
        buffer.bind(context, 0).unwrap();
        let pose = bones(3.0, 3);
        assert_eq!(
            spy::calls(|| buffer.set(context, field!(Skin, bones[..pose.len()]), &pose).unwrap()),
            ["glBufferSubData"]
        );
        assert_eq!(spy::last_transfer(), (pose.as_ptr().addr(), 192));
        assert_eq!(
            spy::calls(|| buffer.set(context, field!(Skin, weights[1..5]), &[4.0; 4]).unwrap()),
            ["glBufferSubData"]
        );
        assert_eq!(gl.floats(program, 6), [4.0, 3.0, 3.0, 1.0, 4.0, 2.0]);

        let refused = spy::calls(|| {
            assert_error(
                buffer.write(context, &skin(9)),
                ErrorKind::OutOfRange,
                &["`bones`", "9", "8"],
            );
            assert_error(
                buffer.write_mapped(context, &skin(9)),
                ErrorKind::OutOfRange,
                &["`bones`"],
            );
            assert_error(
                buffer.set(context, field!(Skin, bones), &bones(0.0, 9)),
                ErrorKind::OutOfRange,
                &["`max`"],
            );
            assert_error(
                buffer.set(context, field!(Skin, bones[..2]), &pose),
                ErrorKind::OutOfRange,
                &["2", "3"],
            );
        });
        assert_eq!((refused, spy::last_transfer().1 < 192), (vec![], true));

        buffer.set(context, field!(Skin, bones), &bones(5.0, 1)).unwrap();
        assert_eq!(gl.floats(program, 6), [1.0, 5.0, 0.0, 0.0, 4.0, 2.0]);
        assert_eq!(buffer.get(context, field!(Skin, bones)).unwrap(), bones(5.0, 1));
    }
}

fn set_layout_follows_a_reloaded_shader<G: Backend>(gl: &Gl<G>) {
    let block = "layout(std140) uniform Pair { float b[2]; float a; };";
    let ([old, new], context) = ([PAIR, block].map(|block| gl.program(block, &VALUES)), &**gl);
    unsafe {
        let [old_layout, new_layout] =
            [old, new].map(|program| Pair::bind_layout(context, program).unwrap());
        assert_ne!(old_layout, new_layout);
        let mut buffer = UniformBuffer::new(context, old_layout.clone(), &pair(1.0)).unwrap();
        buffer.bind(context, 0).unwrap();
        buffer.set_layout(context, new_layout.clone(), &pair(4.0)).unwrap();
        assert_eq!((gl.floats(new, 3), buffer.layout()), (vec![4.0, 5.0, 6.0], &new_layout));

        let mut stream = UniformStream::new(context, old_layout).unwrap();
        stream.upload(context, [pair(0.0)]).unwrap();
        stream.set_layout(context, new_layout).unwrap();
        assert_error(stream.bind(context, 0, 0), ErrorKind::OutOfRange, &[]);
        stream.upload(context, [pair(0.0), pair(7.0)]).unwrap();
        stream.bind(context, 0, stream.len() - 1).unwrap();
        assert_eq!(gl.floats(new, 3), [7.0, 8.0, 9.0]);
    }
}

/// The steps of docs/recipes.md and docs/materials.md.
fn a_reload_checks_every_program_first<G: Backend>(gl: &Gl<G>) {
    let [old, new, other_new] = ["a, b[2]", "b[2], a", "b[2], a"].map(|members| {
        gl.program(&format!("layout(std140) uniform Pair {{ float {members}; }};"), &VALUES)
    });
    let context = &**gl;
    let (layout, value) = (Layout::fixed(), pair(1.0));
    let block = DynamicBlock::from_bytes(&layout.schema(), &value.to_std140()).unwrap();
    unsafe {
        let mut typed = UniformBuffer::new(context, layout, &value).unwrap();
        typed.bind(context, 0).unwrap();
        let mut reload_typed = |programs: [G::Program; 2]| -> Result<(), Error> {
            let layout = Pair::bind_layout(context, programs[0])?;
            programs.iter().try_for_each(|&program| layout.attach(context, program, 0))?;
            typed.set_layout(context, layout, &value)
        };
        let check = |reload: &mut dyn FnMut([G::Program; 2]) -> Result<(), Error>| {
            assert_error(reload([new, old]), ErrorKind::Mismatch, &["`a`"]);
            assert_eq!(gl.floats(old, 3), [1.0, 2.0, 3.0]);
            reload([new, other_new]).unwrap();
            assert_eq!([new, other_new].map(|program| gl.floats(program, 3)), [[1.0, 2.0, 3.0]; 2]);
        };
        check(&mut reload_typed);

        let mut dynamic = DynamicBuffer::new(context, block).unwrap();
        dynamic.bind(context, 0).unwrap();
        check(&mut |programs| {
            let schema = ShaderBlocks::query(context, programs[0])?.get("Pair")?;
            programs.iter().try_for_each(|&program| schema.attach(context, program, 0))?;
            dynamic.block_mut().set_schema(&schema)?;
            dynamic.bind(context, 0)
        });
    }
}

/// A write zeros only the elements that the last one filled, so whatever else fills them counts.
fn a_shorter_list_leaves_no_old_element<G: Backend>(gl: &Gl<G>) {
    #[derive(Clone, GlslStruct)]
    struct Row {
        #[ubo(max = 4)]
        cells: Vec<f32>,
    }
    #[derive(UniformBlock)]
    #[ubo(layout = "std140")]
    struct Grid {
        first: f32,
        #[ubo(max = 4)]
        rows: Vec<Row>,
    }
    let program = |members: &str| {
        let cells = (0..16).map(|at| format!("rows[{}].cells[{}]", at / 4, at % 4));
        let sum = cells.collect::<Vec<_>>().join(" + ");
        let block = format!("layout(std140) uniform Grid {{ {members} }};");
        gl.program(&format!("struct Row {{ float cells[4]; }}; {block}"), &[&sum])
    };
    let [usual, turned] = ["float first; Row rows[4];", "Row rows[4]; float first;"].map(program);
    let grid = |rows, cells| Grid { first: 0.0, rows: vec![Row { cells: vec![1.0; cells] }; rows] };
    let context = &**gl;
    unsafe {
        let mut buffer = UniformBuffer::new(context, Layout::fixed(), &grid(0, 0)).unwrap();
        buffer.bind(context, 0).unwrap();
        let write = |buffer: &mut UniformBuffer<Grid>, rows, cells| {
            buffer.write(context, &grid(rows, cells)).unwrap();
            assert_eq!(gl.floats(usual, 1), [(rows * cells) as f32], "{rows} rows of {cells}");
        };
        for (rows, cells) in [(3, 1), (1, 3), (4, 4), (2, 1), (0, 0), (1, 2), (2, 1), (1, 1)] {
            write(&mut buffer, rows, cells);
        }
        buffer.set(context, field!(Grid, rows), &grid(4, 4).rows).unwrap();
        write(&mut buffer, 1, 1);

        let layout = Grid::bind_layout(context, turned).unwrap();
        buffer.set_layout(context, layout, &Grid { first: 5.0, ..grid(1, 1) }).unwrap();
        buffer.set_layout(context, Layout::fixed(), &grid(1, 1)).unwrap();
        assert_eq!(gl.floats(usual, 1), [1.0]);
    }
}
