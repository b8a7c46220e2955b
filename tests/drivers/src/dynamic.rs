//! Blocks with no struct, on a driver.

use glow::HasContext;
use ubo_core::{
    BlockKind, DynamicBlock, DynamicBuffer, ErrorKind, Glsl, GlslStruct, Layout, RawGl, Schema,
    ShaderBlocks, UniformArena,
};

use crate::buffers::{PAIR, Pair, VALUES};
use crate::harness::{Backend, Gl, Suite, Tool, assert_error, on_every_driver};
use crate::shapes::{Shape, own_version};
use crate::spy::{self, SPY};
use crate::storage::Compute;
use crate::values::{assert_words, fill_by_name};

pub fn add(suite: &mut Suite) {
    on_every_driver!(
        suite,
        a_buffer_sends_what_changed,
        typed_values_follow_the_drivers_layout,
        an_array_of_blocks_goes_through_an_arena
    );
    suite.on_drivers(
        "dynamic::a_storage_buffer_follows_its_length",
        true,
        a_storage_buffer_follows_its_length,
    );
    suite.on_drivers("dynamic::what_a_shader_wrote_is_kept", true, what_a_shader_wrote_is_kept);
    suite.with(Tool::Glslang, "dynamic::nameless_members_stay_put", nameless_members_stay_put);
}

/// Fills a shape's block by name alone, and has `read` give the words that its shader sees.
pub fn read_back<T: Shape>(
    gl: &Gl,
    program: glow::Program,
    layout: &Layout<T>,
    step: &str,
    read: impl Fn(usize) -> Vec<u32>,
) {
    let raw = &gl.load::<RawGl>();
    let schema =
        unsafe { ShaderBlocks::query(raw, program.0.get()) }.unwrap().get("Block").unwrap();
    assert_eq!((&Layout::from_schema(&schema).unwrap(), &layout.schema()), (layout, &schema));
    let mut block = DynamicBlock::new(&schema).unwrap();
    let words = fill_by_name(&mut block, T::FACTS.leaves);
    unsafe {
        let mut buffer = DynamicBuffer::new(raw, block).unwrap();
        buffer.attach(raw, program.0.get(), 1).unwrap();
        buffer.bind(raw, 1).unwrap();
    }
    assert_words(&read(words.len()), &words, &format!("{step}, by name"));

    let (version, header) = own_version(gl);
    match Glsl::new(version).schema(&schema).finish() {
        Ok(text) if schema.kind() == BlockKind::Uniform && step.starts_with("std140") => unsafe {
            let body = T::FACTS.body.replace("b.", "");
            let declared = headless::link_probe(gl, &format!("{header}{text}{body}"))
                .unwrap_or_else(|log| panic!("{log}{text}"));
            assert_eq!(
                ShaderBlocks::query(raw, declared.0.get()).unwrap().get("Block").unwrap(),
                schema
            );
        },
        Ok(_) => {}
        Err(error) => assert!(
            error.kind() == ErrorKind::Unsupported
                && (!step.starts_with("std")
                    || !T::FACTS.fits(version, schema.kind() == BlockKind::Storage)),
            "{error}"
        ),
    }
}

fn a_buffer_sends_what_changed<G: Backend>(gl: &Gl<G>) {
    let program = gl.program(&format!("layout(std140) {PAIR}"), &VALUES);
    let context = &spy::context::<G>(gl, &[]);
    let schema = Layout::<Pair>::fixed().schema();
    unsafe {
        let mut buffer = DynamicBuffer::new(context, DynamicBlock::new(&schema).unwrap()).unwrap();
        buffer.attach(context, program, 2).unwrap();
        buffer.bind(context, 2).unwrap();
        let upload = |buffer: &mut DynamicBuffer| {
            (spy::calls(|| buffer.upload(context).unwrap()).len(), spy::last_transfer().1)
        };
        buffer.block_mut().set("b[1]", &3.0_f32).unwrap();
        buffer.block_mut().take_changed();
        assert_eq!([upload(&mut buffer), upload(&mut buffer)], [(1, 4), (0, 4)]);
        assert_eq!(gl.floats(program, 3), [0.0, 0.0, 3.0]);

        buffer.block_mut().set("b[0]", &2.0_f32).unwrap();
        buffer.bind(context, 2).unwrap();
        assert_eq!(gl.floats(program, 3), [0.0, 2.0, 3.0]);

        let mut other = DynamicBlock::new(&schema).unwrap();
        other.set("a", &1.0_f32).unwrap();
        other.take_changed();
        for expected in [[1.0, 0.0, 0.0], [0.0, 2.0, 3.0]] {
            std::mem::swap(buffer.block_mut(), &mut other);
            assert_eq!((upload(&mut buffer), gl.floats(program, 3)), ((1, 48), expected.into()));
        }

        let swapped =
            Schema::std140("Pair").array::<f32>("b", 2).member::<f32>("a").finish().unwrap();
        assert_error(
            swapped.attach(context, program, 2),
            ErrorKind::Mismatch,
            &["`a`", "offset 32"],
        );
        assert_error(
            Schema::std140("Pair").member::<f32>("a").finish().unwrap().attach(context, program, 2),
            ErrorKind::Mismatch,
            &["`b`"],
        );
        *buffer.block_mut() =
            DynamicBlock::new(&Schema::std430("Pair").member::<f32>("a").finish().unwrap())
                .unwrap();
        assert_error(buffer.upload(context), ErrorKind::Mismatch, &["storage block"]);
    }
}

fn typed_values_follow_the_drivers_layout<G: Backend>(gl: &Gl<G>) {
    #[derive(Clone, Copy, GlslStruct)]
    struct Light {
        power: f32,
        basis: [[f32; 3]; 2],
    }
    for qualifier in ["", "layout(packed)", "layout(std140, row_major)"] {
        let declarations = format!(
            "struct Light {{ mat2x3 basis; float power; }}; {qualifier} \
             uniform M {{ float taps[4]; bool on; Light lights[9]; }};"
        );
        let program = gl.program(
            &declarations,
            &[
                "taps[1]",
                "taps[3]",
                "on",
                "lights[8].basis[1][2]",
                "lights[8].power",
                "lights[0].basis[0][1]",
            ],
        );
        unsafe {
            let mut block =
                DynamicBlock::new(&ShaderBlocks::query(&**gl, program).unwrap().get("M").unwrap())
                    .unwrap();
            block.set("taps", &[1.0_f32, 2.0][..]).unwrap();
            block.set("on", &true).unwrap();
            block
                .set(
                    "lights",
                    &vec![Light { power: 3.0, basis: [[4.0, 5.0, 6.0], [7.0, 8.0, 9.0]] }; 9],
                )
                .unwrap();
            block.set("lights[0].basis[0]", &[-1.0_f32; 3]).unwrap();
            DynamicBuffer::new(&**gl, block).unwrap().bind(&**gl, 0).unwrap();
        }
        assert_eq!(gl.floats(program, 6), [2.0, 0.0, 1.0, 9.0, 3.0, -1.0], "{qualifier}");
    }
}

fn an_array_of_blocks_goes_through_an_arena<G: Backend>(gl: &Gl<G>) {
    let source = "layout(std140) uniform Lamp { float power; } lamps[2];";
    let program = gl.program(source, &["lamps[0].power", "lamps[1].power"]);
    unsafe {
        let blocks = [
            ShaderBlocks::query(&**gl, program).unwrap(),
            ShaderBlocks::from_glsl(source).unwrap(),
        ];
        let mut arena = UniformArena::new(&**gl).unwrap();
        let slots = [0, 1].map(|index| {
            let mut lamp =
                DynamicBlock::new(&blocks[index].get(&format!("Lamp[{index}]")).unwrap()).unwrap();
            lamp.set("power", &(index as f32 + 5.0)).unwrap();
            lamp.schema().attach(&**gl, program, index as u32).unwrap();
            arena.push_dynamic(&lamp).unwrap()
        });
        arena.upload(&**gl).unwrap();
        (0..).zip(slots).for_each(|(binding, slot)| arena.bind(&**gl, binding, slot).unwrap());
        let too_large = Schema::std140("B").array::<f32>("a", 1 << 24).finish().unwrap();
        assert_error(
            arena.push_dynamic(&DynamicBlock::new(&too_large).unwrap()),
            ErrorKind::LimitExceeded,
            &["driver's limit"],
        );
    }
    assert_eq!(gl.floats(program, 2), [5.0, 6.0]);
}

fn a_storage_buffer_follows_its_length(gl: &Gl<RawGl>) {
    let main =
        "void main() { seen[0] = uint(values.length()); seen[1] = values[values.length() - 1]; }";
    let compute = Compute::new(
        gl,
        &gl.header,
        "layout(binding = 1) buffer Values { float unused; uint values[]; };",
        main,
    );
    let context = &spy::context::<RawGl>(gl, &[]);
    unsafe {
        let through_glow = ShaderBlocks::query(gl.glow(), compute.program).unwrap();
        assert_error(through_glow.get("Values"), ErrorKind::BlockNotFound, &["RawGl"]);
        let schema =
            ShaderBlocks::query(context, compute.program.0.get()).unwrap().at(0, 1).unwrap();
        let mut buffer = DynamicBuffer::new(context, DynamicBlock::new(&schema).unwrap()).unwrap();
        buffer.bind(context, 1).unwrap();
        buffer.block_mut().set("values", &vec![7_u32; 2000]).unwrap();
        SPY.with_borrow_mut(|spy| spy.memory = Some(4000));
        assert_error(buffer.upload(context), ErrorKind::Driver, &["allocate"]);
        SPY.with_borrow_mut(|spy| spy.memory = None);
        buffer.upload(context).unwrap();
        assert_eq!((compute.run(gl, 2), gl.glow().get_error()), (vec![2000, 7], 0));
    }
}

fn what_a_shader_wrote_is_kept(gl: &Gl<RawGl>) {
    // Each run gives the words that it found, and then adds to three of them.
    let main = "void main() {
        seen[0] = dt; seen[1] = hits; seen[2] = wind; seen[3] = uint(m[0][1]);
        seen[4] = uint(m[1][0]); seen[5] = cells[0]; seen[6] = cells[cells.length() - 1];
        hits += 1u; m[1][0] += 1.0; cells[0] += 1u;
    }";
    let [first, reloaded] = ["uint dt, hits, wind;", "uint wind, more, dt, hits;"].map(|scalars| {
        let members = format!("{scalars} layout(row_major) mat2 m; uint cells[];");
        let block = format!("layout(std430, binding = 1) buffer Sim {{ {members} }};");
        let schema = ShaderBlocks::from_glsl(&block).unwrap().get("Sim").unwrap();
        (Compute::new(gl, &gl.header, &block, main), schema)
    });
    let context = &spy::context::<RawGl>(gl, &[]);
    let mut block = DynamicBlock::new(&first.1).unwrap();
    block.resize(2).unwrap();
    let mut buffer = unsafe { DynamicBuffer::new(context, block) }.unwrap();
    let mut run = |compute: &Compute, change: &dyn Fn(&mut DynamicBlock)| {
        change(buffer.block_mut());
        unsafe { buffer.bind(context, 1) }.map(|()| compute.run(gl, 7))
    };
    assert_eq!(run(&first.0, &|_| {}).unwrap(), [0; 7]);

    let around = |block: &mut DynamicBlock| {
        block.set("dt", &5_u32).unwrap();
        block.set_numbers("wind", &[6.0]).unwrap();
        block.set("m[0]", &[0.0_f32, 7.0]).unwrap();
        block.set_numbers("m[0]", &[0.0, 7.0]).unwrap();
        block.set("cells[1]", &8_u32).unwrap();
    };
    assert_eq!(run(&first.0, &around).unwrap(), [5, 1, 6, 7, 1, 1, 8]);

    let shrink_and_grow = |block: &mut DynamicBlock| {
        block.resize(1).unwrap();
        block.resize(2).unwrap();
    };
    assert_eq!(run(&first.0, &shrink_and_grow).unwrap(), [5, 2, 6, 7, 2, 2, 0]);

    SPY.with_borrow_mut(|spy| spy.memory = Some(1000));
    assert_error(run(&first.0, &|block| block.resize(500).unwrap()), ErrorKind::Driver, &[]);
    SPY.with_borrow_mut(|spy| spy.memory = None);
    let last = |block: &mut DynamicBlock| block.set("cells[499]", &9_u32).unwrap();
    assert_eq!(run(&first.0, &last).unwrap(), [5, 3, 6, 7, 3, 3, 9]);

    let same_schema = |block: &mut DynamicBlock| drop(block.set_schema(&first.1).unwrap());
    assert_eq!(run(&first.0, &same_schema).unwrap(), [5, 4, 6, 7, 4, 4, 9]);

    let reload = |block: &mut DynamicBlock| {
        block.set("dt", &10_u32).unwrap();
        block.set_schema(&reloaded.1).unwrap();
        block.set("wind", &11_u32).unwrap();
    };
    assert_eq!(run(&reloaded.0, &reload).unwrap(), [10, 5, 11, 7, 5, 5, 9]);

    let reset = |block: &mut DynamicBlock| block.set("hits", &0_u32).unwrap();
    assert_eq!(run(&reloaded.0, &reset).unwrap(), [10, 0, 11, 7, 6, 6, 9]);
}

fn nameless_members_stay_put() {
    let stripped = |members: &str| {
        let source = format!(
            "#version 450\nlayout(local_size_x = 1) in;
            layout(std430, binding = 0) buffer B {{ {members} }}; void main() {{ a = b; }}"
        );
        ShaderBlocks::from_spirv(&crate::glslang::to_spirv(&source)).unwrap().at(0, 0).unwrap()
    };
    let old = [1.0_f32, 2.0, 0.0, 0.0, 3.0, 3.0, 3.0, 3.0].map(f32::to_ne_bytes);
    let old = DynamicBlock::from_bytes(&stripped("float a, b; vec4 c;"), old.as_flattened());
    let reloaded = |members| {
        let mut block = old.clone().unwrap();
        let dropped = block.set_schema(&stripped(members)).unwrap();
        let numbers = block.schema().paths().flat_map(|(path, _)| block.numbers(&path).unwrap());
        (numbers.collect::<Vec<_>>(), dropped.len())
    };
    assert_eq!(reloaded("ivec2 first; float a, b; ivec4 c;"), (vec![0.0; 8], 3));
    assert_eq!(reloaded("float a, b, more; vec4 c;"), (vec![1.0, 2.0, 0.0, 3.0, 3.0, 3.0, 3.0], 0));
}
