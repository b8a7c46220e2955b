//! Blocks with no struct, on a driver.

use glow::HasContext;
use ubo_core::{
    BlockKind, DynamicBlock, DynamicBuffer, ErrorKind, Glsl, GlslStruct, Layout, RawGl, Schema,
    ShaderBlocks, UniformArena,
};

use crate::buffers::{PAIR, Pair, VALUES};
use crate::harness::{Backend, Gl, Suite, assert_error, on_every_driver};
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
    let mut block = DynamicBlock::new(&schema);
    let words = fill_by_name(&mut block, T::FACTS.leaves);
    unsafe {
        let buffer = DynamicBuffer::new(raw, block).unwrap();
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
        let mut buffer = DynamicBuffer::new(context, DynamicBlock::new(&schema)).unwrap();
        buffer.attach(context, program, 2).unwrap();
        buffer.bind(context, 2).unwrap();
        let upload = |buffer: &mut DynamicBuffer| {
            (spy::calls(|| buffer.upload(context).unwrap()).len(), spy::last_transfer().1)
        };
        buffer.block_mut().set("b[1]", &3.0_f32).unwrap();
        buffer.block_mut().take_changed();
        assert_eq!([upload(&mut buffer), upload(&mut buffer)], [(1, 4), (0, 4)]);
        assert_eq!(gl.floats(program, 3), [0.0, 0.0, 3.0]);

        let mut other = DynamicBlock::new(&schema);
        other.set("a", &1.0_f32).unwrap();
        other.take_changed();
        for expected in [[1.0, 0.0, 0.0], [0.0, 0.0, 3.0]] {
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
            DynamicBlock::new(&Schema::std430("Pair").member::<f32>("a").finish().unwrap());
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
            "struct Light {{ mat2x3 basis; float power; }}; {qualifier} uniform M {{ float taps[4]; bool on; Light lights[9]; }};"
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
                DynamicBlock::new(&ShaderBlocks::query(&**gl, program).unwrap().get("M").unwrap());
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
                DynamicBlock::new(&blocks[index].get(&format!("Lamp[{index}]")).unwrap());
            lamp.set("power", &(index as f32 + 5.0)).unwrap();
            lamp.schema().attach(&**gl, program, index as u32).unwrap();
            arena.push_dynamic(&lamp).unwrap()
        });
        arena.upload(&**gl).unwrap();
        (0..).zip(slots).for_each(|(binding, slot)| arena.bind(&**gl, binding, slot).unwrap());
        let too_large = Schema::std140("B").array::<f32>("a", 1 << 24).finish().unwrap();
        assert_error(
            arena.push_dynamic(&DynamicBlock::new(&too_large)),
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
        let mut buffer = DynamicBuffer::new(context, DynamicBlock::new(&schema)).unwrap();
        buffer.bind(context, 1).unwrap();
        buffer.block_mut().set("values", &vec![7_u32; 2000]).unwrap();
        SPY.with_borrow_mut(|spy| spy.memory = Some(4000));
        assert_error(buffer.upload(context), ErrorKind::Driver, &["allocate"]);
        SPY.with_borrow_mut(|spy| spy.memory = None);
        buffer.upload(context).unwrap();
        assert_eq!((compute.run(gl, 2), gl.glow().get_error()), (vec![2000, 7], 0));
    }
}
