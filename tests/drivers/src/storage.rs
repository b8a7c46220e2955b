//! `StorageBuffer`, with compute shaders.

use std::ffi::CString;

use glow::HasContext;
use headless::Api;
use ubo_core::{ErrorKind, GlslStruct, Layout, RawGl, StorageBlock, StorageBuffer, field};

use crate::harness::{Backend, Gl, Suite, assert_error, on_every_driver};
use crate::spy;

pub fn add(suite: &mut Suite) {
    on_every_driver!(
        suite,
        write_resizes_and_keeps_the_binding,
        set_refuses_what_is_past_the_vec,
        an_empty_vec_works,
        a_block_with_no_qualifier_lands_in_any_order,
        zeroed_and_resize_keep_the_count_the_contents_and_the_binding,
        a_borrowed_slice_goes_straight_to_the_driver,
        get_maps_only_its_own_bytes,
    );
    suite.on_drivers(
        "storage::attach_checks_and_sets_the_binding",
        true,
        attach_checks_and_sets_the_binding,
    );
}

/// A compute shader that reports words in `uint seen[]`.
pub struct Compute {
    pub program: glow::Program,
}

impl Compute {
    pub fn new<G: Backend>(gl: &Gl<G>, header: &str, declarations: &str, main: &str) -> Compute {
        let seen = "layout(local_size_x = 1) in; layout(std430, binding = 0) buffer Seen { uint \
                    seen[]; };";
        let source = format!("{header}{declarations}\n{seen}\n{main}");
        let program = unsafe { headless::link(gl.glow(), &[(glow::COMPUTE_SHADER, &source)]) };
        Compute { program: program.unwrap_or_else(|log| panic!("{log}\n{source}")) }
    }

    pub fn run<G: Backend>(&self, gl: &Gl<G>, count: usize) -> Vec<u32> {
        let gl = gl.glow();
        const TARGET: u32 = glow::SHADER_STORAGE_BUFFER;
        unsafe {
            gl.bind_buffer_base(TARGET, 0, Some(gl.create_buffer().unwrap()));
            gl.buffer_data_u8_slice(TARGET, &vec![0; 4 * count], glow::DYNAMIC_READ);
            gl.use_program(Some(self.program));
            gl.dispatch_compute(1, 1, 1);
            gl.memory_barrier(glow::BUFFER_UPDATE_BARRIER_BIT);
            let mapping = gl.map_buffer_range(TARGET, 0, 4 * count as i32, glow::MAP_READ_BIT);
            let words = std::slice::from_raw_parts(mapping.cast(), count).to_vec();
            gl.unmap_buffer(TARGET);
            words
        }
    }
}

/// The offset of a buffer variable. glow cannot ask for it.
pub fn driver_offset(gl: &Gl, program: glow::Program, name: &str) -> usize {
    type Index = extern "system" fn(u32, u32, *const std::ffi::c_char) -> u32;
    type Property = extern "system" fn(u32, u32, u32, i32, &u32, i32, *mut i32, &mut i32);
    // SAFETY: these are the functions' signatures.
    let (index, property): (Index, Property) = unsafe {
        std::mem::transmute(
            ["glGetProgramResourceIndex", "glGetProgramResourceiv"]
                .map(|name| gl.context.function(name)),
        )
    };
    let (program, name, mut offset) = (program.0.get(), CString::new(name).unwrap(), -1);
    let variable = index(program, glow::BUFFER_VARIABLE, name.as_ptr());
    property(
        program,
        glow::BUFFER_VARIABLE,
        variable,
        1,
        &glow::OFFSET,
        1,
        std::ptr::null_mut(),
        &mut offset,
    );
    offset.try_into().unwrap_or_else(|_| panic!("the driver has no {name:?}"))
}

#[derive(Clone, Debug, PartialEq, StorageBlock)]
#[ubo(layout = "std430")]
struct Numbers {
    total: u32,
    values: Vec<u32>,
}

fn write_resizes_and_keeps_the_binding<G: Backend>(gl: &Gl<G>) {
    let native = gl.glow();
    let compute = Compute::new(
        gl,
        &gl.header,
        "layout(std430, binding = 1) buffer Numbers { uint total; uint values[]; };",
        "void main() { seen[0] = uint(values.length()); for (int i = 0; i < values.length(); \
         i++) total += values[i]; }",
    );
    unsafe {
        let mut buffer = StorageBuffer::new(&**gl, &Numbers { total: 0, values: vec![1] }).unwrap();
        buffer.bind(&**gl, 1).unwrap();
        for len in [5, 1000, 2, 2] {
            let values: Vec<u32> = (1..=len).collect();
            buffer.write(&**gl, &Numbers { total: 0, values: values.clone() }).unwrap();
            assert_eq!(compute.run(gl, 1), [len]);
            assert_eq!(buffer.read(&**gl).unwrap(), Numbers { total: len * (len + 1) / 2, values });
        }
        let raw = G::glow_buffer(buffer.raw(&**gl));
        buffer.destroy(&**gl);
        assert!(!native.is_buffer(raw));
    }
}

fn set_refuses_what_is_past_the_vec<G: Backend>(gl: &Gl<G>) {
    let (gl, value) = (&**gl, Numbers { total: 9, values: vec![1, 2] });
    unsafe {
        let mut buffer = StorageBuffer::new(gl, &value).unwrap();
        let errors = [
            buffer.set(gl, field!(Numbers, values[2]), &7),
            buffer.set(gl, field!(Numbers, values[usize::MAX]), &7),
            buffer.set(gl, field!(Numbers, values), &vec![7; 3]),
        ];
        assert_eq!(errors.map(|error| error.unwrap_err().kind()), [ErrorKind::OutOfRange; 3]);
        assert_eq!(buffer.bind(gl, u32::MAX).unwrap_err().kind(), ErrorKind::LimitExceeded);
        assert_eq!(buffer.read(gl).unwrap(), value);

        buffer.set(gl, field!(Numbers, values), &vec![7, 8]).unwrap();
        assert_eq!(buffer.read(gl).unwrap(), Numbers { total: 9, values: vec![7, 8] });
    }
}

fn an_empty_vec_works<G: Backend>(gl: &Gl<G>) {
    #[derive(Debug, PartialEq, StorageBlock)]
    struct Only {
        values: Vec<[f32; 3]>,
    }
    unsafe {
        let mut buffer = StorageBuffer::new(&**gl, &Only { values: vec![] }).unwrap();
        buffer.bind(&**gl, 1).unwrap();
        for values in [vec![], vec![[1.0; 3]], vec![]] {
            let value = Only { values };
            buffer.write(&**gl, &value).unwrap();
            assert_eq!(buffer.read(&**gl).unwrap(), value);
        }
    }
}

fn a_block_with_no_qualifier_lands_in_any_order<G: Backend>(gl: &Gl<G>) {
    #[derive(Clone, Debug, PartialEq, GlslStruct)]
    struct Item {
        mass: f32,
        id: u32,
    }
    #[derive(Debug, PartialEq, StorageBlock)]
    #[ubo(layout = "shared", allow_inactive)]
    struct Items {
        time: f32,
        absent: [f32; 4],
        ids: [u32; 5],
        items: Vec<Item>,
    }
    let compute = Compute::new(
        gl,
        &gl.header,
        "struct Item { uint id; float mass; }; layout(binding = 1) buffer Items { uint ids[5]; \
         float time; Item items[]; };",
        "void main() { seen[0] = ids[4]; seen[1] = uint(time); seen[2] = items[2].id; \
         seen[3] = uint(items.length()); }",
    );
    let items = (0..3).map(|id| Item { mass: 0.5, id: id + 10 }).collect();
    let value = Items { time: 7.0, absent: [0.0; 4], ids: [1, 2, 3, 4, 5], items };
    unsafe {
        let layout = Items::bind_layout(&gl.load::<RawGl>(), compute.program.0.get()).unwrap();
        assert!(
            layout
                .to_string()
                .contains(&format!("(more of items, array stride {})", layout.stride().unwrap())),
            "{layout}"
        );
        let buffer = StorageBuffer::with_layout(&**gl, layout, &value).unwrap();
        buffer.bind(&**gl, 1).unwrap();
        assert_eq!(compute.run(gl, 4), [5, 7, 12, 3]);
        assert_eq!(buffer.read(&**gl).unwrap(), value);
    }
}

fn attach_checks_and_sets_the_binding(gl: &Gl<RawGl>) {
    let link = |block: &str| {
        Compute::new(gl, &gl.header, block, "void main() { seen[0] = total + values[1]; }")
    };
    let block = "layout(std430, binding = 1) buffer Numbers { uint total; uint values[]; };";
    let (good, std140, uniform) = (
        link(block),
        link(&block.replace("std430", "std140")),
        link("uniform Numbers { uint total; uint values[2]; };"),
    );
    let (raw, [good_id, std140, uniform]) =
        (&**gl, [&good, &std140, &uniform].map(|compute| compute.program.0.get()));
    unsafe {
        let buffer = StorageBuffer::new(raw, &Numbers { total: 1, values: vec![2, 4] }).unwrap();
        buffer.layout().check(raw, good_id).unwrap();
        buffer.attach(raw, good_id, 1).unwrap();
        assert_error(
            buffer.attach(raw, std140, 1),
            ErrorKind::Mismatch,
            &["offset 4", "16 bytes apart", "`layout(std430)`"],
        );
        assert_error(
            buffer.attach(raw, uniform, 1),
            ErrorKind::BlockNotFound,
            &["`Seen`", "derive `UniformBlock`"],
        );
        assert_error(buffer.attach(raw, good_id, 9999), ErrorKind::LimitExceeded, &[]);
        for outcome in [
            Numbers::bind_layout(gl.glow(), good.program).map(drop),
            buffer.attach(gl.glow(), good.program, 1),
            buffer.layout().check(gl.glow(), good.program),
        ] {
            assert_error(outcome, ErrorKind::Unsupported, &["`RawGl`", "`Layout::from_source`"]);
        }
        let moved = buffer.attach(raw, good_id, 2);
        buffer.bind(raw, if moved.is_ok() { 2 } else { 1 }).unwrap();
        match gl.api {
            Api::Desktop => moved.unwrap(),
            Api::Es => assert_error(moved, ErrorKind::Unsupported, &["`layout(binding = 2)`"]),
        }
        assert_eq!(good.run(gl, 1), [5]);
    }
}

#[derive(Debug, PartialEq, StorageBlock)]
#[ubo(layout = "std430")]
pub struct Counted {
    #[ubo(len_of = values)]
    pub count: u32,
    pub values: Vec<u32>,
}

pub const COUNTED: &str =
    "layout(std430, binding = 1) buffer Counted { uint count; uint values[]; };";

fn zeroed_and_resize_keep_the_count_the_contents_and_the_binding<G: Backend>(gl: &Gl<G>) {
    #[derive(Debug, PartialEq, StorageBlock)]
    struct NoTail {
        x: f32,
    }
    let main = "void main() { seen[0] = count; seen[1] = uint(values.length()); \
                seen[2] = values[count - 1u]++; }";
    let (compute, context) = (Compute::new(gl, &gl.header, COUNTED, main), &**gl);
    unsafe {
        let mut buffer = StorageBuffer::<Counted>::zeroed(context, Layout::fixed(), 3).unwrap();
        buffer.bind(context, 1).unwrap();
        buffer.set(context, field!(Counted, values[..2]), &[5, 6]).unwrap();
        assert_eq!(compute.run(gl, 3), [3, 3, 0]);
        buffer.resize(context, 300_000).unwrap();
        assert_eq!(compute.run(gl, 3), [300_000, 300_000, 0]);
        let all = buffer.get(context, field!(Counted, values)).unwrap();
        assert_eq!(
            (&all[..4], all.iter().sum::<u32>(), buffer.len()),
            (&[5, 6, 1, 0][..], 13, 300_000)
        );
        buffer.resize(context, 2).unwrap();
        assert_eq!(compute.run(gl, 3), [2, 2, 6]);

        assert_error(
            buffer.set(context, field!(Counted, count), &3),
            ErrorKind::OutOfRange,
            &["0 to 2"],
        );
        assert_error(
            buffer.get(context, field!(Counted, values[1..3])),
            ErrorKind::OutOfRange,
            &["1..3"],
        );
        assert_error(buffer.resize(context, usize::MAX), ErrorKind::LimitExceeded, &[]);
        buffer.set(context, field!(Counted, count), &1).unwrap();
        assert_eq!(buffer.read(context).unwrap(), Counted { count: 1, values: vec![5, 7] });
        buffer.set(context, field!(Counted, values), &vec![8, 9]).unwrap();
        assert_eq!(buffer.read(context).unwrap(), Counted { count: 2, values: vec![8, 9] });

        assert_error(
            StorageBuffer::<NoTail>::zeroed(context, Layout::fixed(), 1),
            ErrorKind::OutOfRange,
            &["no run-time array"],
        );
        assert_eq!(
            StorageBuffer::zeroed(context, Layout::fixed(), 0).unwrap().read(context).ok(),
            Some(NoTail { x: 0.0 })
        );
    }
}

fn a_borrowed_slice_goes_straight_to_the_driver<G: Backend>(gl: &Gl<G>) {
    #[derive(StorageBlock)]
    struct Lent<'a> {
        #[ubo(len_of = all)]
        n: u32,
        all: &'a [[f32; 4]],
    }
    let block = "layout(std430, binding = 1) buffer Lent { uint n; vec4 all_[]; };";
    let compute = Compute::new(
        gl,
        &gl.header,
        block,
        "void main() { seen[0] = n; seen[1] = uint(all_[n - 1u].w); }",
    );
    let context = &spy::context(gl, &[]);
    unsafe {
        let mut buffer =
            StorageBuffer::<Lent<'static>>::zeroed(context, Layout::fixed(), 1).unwrap();
        buffer.bind(context, 1).unwrap();
        for len in [100, 100, 7] {
            let all = &vec![[len as f32; 4]; len];
            buffer.lend().write(context, &Lent { n: 0, all }).unwrap();
            assert_eq!(spy::last_transfer(), (all.as_ptr().addr(), 16 * len));
            assert_eq!(compute.run(gl, 2), [len as u32; 2]);
        }
        assert_error(buffer.read(context), ErrorKind::Unsupported, &["`all`", "borrowed"]);
        assert_eq!(buffer.get(context, field!(Lent, n)).unwrap(), 7);
    }
}

fn get_maps_only_its_own_bytes<G: Backend>(gl: &Gl<G>) {
    let context = &spy::context(gl, &[]);
    unsafe {
        let buffer = StorageBuffer::<Counted>::zeroed(context, Layout::fixed(), 1 << 20).unwrap();
        assert_eq!(buffer.get(context, field!(Counted, count)).unwrap(), 1 << 20);
        assert_eq!(spy::last_transfer().1, 4);
        assert_eq!(buffer.get(context, field!(Counted, values[1000..1003])).unwrap(), [0; 3]);
        assert_eq!(spy::last_transfer().1, 12);
    }
}
