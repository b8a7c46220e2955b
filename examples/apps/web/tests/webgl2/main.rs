//! Every call on WebGL2, in a browser. A WebGL context is always current, and each test's handles
//! are its own, which is all that the `unsafe` blocks need.

#![cfg(target_family = "wasm")]

mod audit;
mod loss;

use glow::HasContext;
use ubo_core::{
    BlockInfo, DynamicBlock, DynamicBuffer, ErrorKind, Glsl, GlslStruct, GlslVersion, Layout,
    ShaderBlocks, StorageBlock, StorageBuffer, UniformArena, UniformBlock, UniformBuffer,
    UniformStream, check_bindings, field,
};
use wasm_bindgen::JsCast;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

fn canvas_context<T: JsCast>(kind: &str) -> T {
    let canvas = web_sys::window().unwrap().document().unwrap().create_element("canvas").unwrap();
    canvas
        .unchecked_into::<web_sys::HtmlCanvasElement>()
        .get_context(kind)
        .unwrap()
        .unwrap()
        .unchecked_into()
}

fn context() -> glow::Context {
    glow::Context::from_webgl2_context(canvas_context("webgl2"))
}

/// A program that reads the four floats `values`.
fn link(gl: &glow::Context, declarations: &str, values: &str) -> glow::Program {
    let source = format!(
        "#version 300 es\nprecision highp float; precision highp int;
        {declarations} uint probe(int k) {{ return floatBitsToUint(vec4({values})[k]); }}"
    );
    unsafe { headless::link_probe(gl, &source) }.unwrap()
}

fn seen(gl: &glow::Context, program: glow::Program) -> Vec<f32> {
    let words = unsafe { headless::read_words(gl, program, 4) };
    assert_eq!(unsafe { gl.get_error() }, glow::NO_ERROR);
    words.into_iter().map(f32::from_bits).collect()
}

#[derive(Debug, PartialEq, GlslStruct)]
struct Light {
    on: bool,
    basis: [[f32; 3]; 2],
}

#[derive(Debug, PartialEq, UniformBlock)]
struct Block {
    #[ubo(array)]
    weights: [f32; 3],
    #[ubo(row_major)]
    lights: [Light; 2],
    last: f32,
}

const BLOCK: &str = "struct Light { bool on; mat2x3 basis; };
    uniform Block { float weights[3]; layout(row_major) Light lights[2]; float last; } b;";
const VALUES: &str = "b.weights[2], b.lights[1].basis[0][2], b.lights[1].on, b.last";

fn value(x: f32) -> Block {
    let light = |on| Light { on, basis: [[0.0, 0.0, x + 1.0], [0.0; 3]] };
    Block { weights: [0.0, 0.0, x], lights: [light(false), light(true)], last: -x }
}

#[wasm_bindgen_test]
fn every_buffer_call_lands() {
    let gl = &context();
    let program = link(gl, BLOCK, VALUES);
    unsafe {
        Block::check_std140(gl, program).unwrap();
        let mut buffer =
            UniformBuffer::new(gl, Block::bind_layout(gl, program).unwrap(), &value(1.0)).unwrap();
        buffer.attach(gl, program, 2).unwrap();
        buffer.bind(gl, 2).unwrap();
        assert_eq!(seen(gl, program), [1.0, 2.0, 1.0, -1.0]);
        buffer.write(gl, &value(3.0)).unwrap();
        assert_eq!(seen(gl, program), [3.0, 4.0, 1.0, -3.0]);
        buffer.write_mapped(gl, &value(5.0)).unwrap();
        assert_eq!(buffer.read(gl).unwrap(), value(5.0));
        buffer.set(gl, field!(Block, lights[1].basis[0]), &[0.0, 0.0, 9.0]).unwrap();
        assert_eq!(seen(gl, program), [5.0, 9.0, 1.0, -5.0]);
        assert_eq!(buffer.bind(gl, 9999).unwrap_err().kind(), ErrorKind::LimitExceeded);
        let raw = buffer.raw(gl);
        assert!(gl.is_buffer(raw));
        buffer.destroy(gl);
        assert!(!gl.is_buffer(raw));
    }
}

#[wasm_bindgen_test]
fn a_stream_of_blocks_smaller_than_a_row() {
    #[derive(UniformBlock)]
    #[ubo(layout = "shared")]
    struct Only {
        x: f32,
    }
    let gl = &context();
    let program = link(gl, "uniform Only { float x; };", "x");
    unsafe {
        let mut stream = UniformStream::new(gl, Only::bind_layout(gl, program).unwrap()).unwrap();
        stream.attach(gl, program, 1).unwrap();
        for len in [0, 3, 500, 2] {
            stream.upload(gl, (0..len).map(|x| Only { x: x as f32 })).unwrap();
            for index in (0..len).rev().take(2) {
                stream.bind(gl, 1, index).unwrap();
                assert_eq!(seen(gl, program), [index as f32; 4]);
            }
        }
        stream.destroy(gl);
    }
}

#[wasm_bindgen_test]
fn a_variant_that_lacks_parts_moves_the_rest() {
    #[derive(UniformBlock)]
    #[ubo(allow_inactive)]
    struct Variant {
        fog: [f32; 4],
        weights: [f32; 5],
        gamma: f32,
    }
    let gl = &context();
    let program = link(
        gl,
        "uniform Variant { float weights[2]; float gamma; };",
        "weights[0], weights[1], gamma, 0",
    );
    unsafe {
        assert_eq!(Variant::check_std140(gl, program).unwrap_err().kind(), ErrorKind::Mismatch);
        let value = Variant { fog: [9.0; 4], weights: [1.0, 2.0, 3.0, 4.0, 5.0], gamma: 6.0 };
        UniformBuffer::new(gl, Variant::bind_layout(gl, program).unwrap(), &value)
            .unwrap()
            .bind(gl, 0)
            .unwrap();
    }
    assert_eq!(seen(gl, program), [1.0, 2.0, 6.0, 0.0]);
}

#[wasm_bindgen_test]
fn names_types_and_lengths_are_checked() {
    let gl = &context();
    let changes =
        [("float last", "float other"), ("float last", "int last"), ("weights[3]", "weights[4]")];
    for (old, new) in changes {
        let program = link(gl, &BLOCK.replace(old, new), "b.weights[0]");
        assert_eq!(
            unsafe { Block::bind_layout(gl, program) }.unwrap_err().kind(),
            ErrorKind::Mismatch,
            "{new}"
        );
    }
}

#[wasm_bindgen_test]
fn what_would_panic_in_glow_is_an_error() {
    #[derive(Debug, StorageBlock)]
    #[ubo(layout = "std430")]
    struct Many {
        values: Vec<f32>,
    }
    let gl = &context();
    let (program, deleted) = (link(gl, BLOCK, VALUES), link(gl, BLOCK, VALUES));
    unsafe {
        gl.delete_program(deleted);
        assert_eq!(Block::bind_layout(gl, deleted).unwrap_err().kind(), ErrorKind::InvalidProgram);
        assert_eq!(
            Block::bind_layout(gl, gl.create_program().unwrap()).unwrap_err().kind(),
            ErrorKind::InvalidProgram
        );
        assert_eq!(
            Block::bind_layout_named(gl, program, "Other").unwrap_err().kind(),
            ErrorKind::BlockNotFound
        );
        assert_eq!(
            StorageBuffer::new(gl, &Many { values: vec![] }).unwrap_err().kind(),
            ErrorKind::Unsupported
        );

        let old = &glow::Context::from_webgl1_context(canvas_context("webgl"));
        assert_eq!(
            UniformBuffer::new(old, Layout::std140(), &value(1.0)).unwrap_err().kind(),
            ErrorKind::Unsupported
        );
    }
}

#[derive(UniformBlock)]
#[ubo(layout = "shared")]
struct Sky {
    zenith: [f32; 4],
    horizon: [f32; 4],
}

const SKY: Sky = Sky { zenith: [1.0; 4], horizon: [2.0; 4] };

#[wasm_bindgen_test]
fn swapped_members_land() {
    let (gl, text) = (&context(), "uniform Sky { vec4 horizon; vec4 zenith; };");
    let program = link(gl, text, "zenith.xy, horizon.zw");
    unsafe {
        let layout = Sky::bind_layout(gl, program).unwrap();
        assert_eq!(layout, Layout::from_source(text).unwrap());
        let buffer = UniformBuffer::new(gl, layout, &SKY).unwrap();
        buffer.attach(gl, program, 1).unwrap();
        buffer.bind(gl, 1).unwrap();
        assert_eq!(seen(gl, program), [1.0, 1.0, 2.0, 2.0]);

        let in_order = link(gl, "uniform Sky { vec4 zenith, horizon; };", "horizon");
        assert_eq!(buffer.layout().check(gl, in_order).unwrap_err().kind(), ErrorKind::Mismatch);
        let members = BlockInfo::query(gl, in_order).unwrap().remove(0).members;
        assert!(members.iter().any(|member| (&*member.name, member.offset) == ("horizon", 16)));
    }
}

#[wasm_bindgen_test]
fn another_major_axis_lands() {
    #[derive(UniformBlock)]
    struct Turn {
        m: [[f32; 2]; 2],
    }
    let gl = &context();
    // The block has the same size either way.
    let program = link(gl, "uniform Turn { layout(row_major) mat2 m; };", "m[0], m[1]");
    unsafe {
        assert_eq!(Turn::check_std140(gl, program).unwrap_err().kind(), ErrorKind::Mismatch);
        let (layout, turn) = (Turn::bind_layout(gl, program), Turn { m: [[1.0, 2.0], [3.0, 4.0]] });
        UniformBuffer::new(gl, layout.unwrap(), &turn).unwrap().bind(gl, 0).unwrap();
    }
    assert_eq!(seen(gl, program), [1.0, 2.0, 3.0, 4.0]);
}

#[wasm_bindgen_test]
fn a_query_leaves_the_browser_as_it_was() {
    let raw: web_sys::WebGl2RenderingContext = canvas_context("webgl2");
    let method = || web_sys::js_sys::Reflect::get(&raw, &"isProgram".into()).unwrap();
    let before = method();
    let gl = &glow::Context::from_webgl2_context(raw.clone());
    let program = link(gl, BLOCK, VALUES);
    unsafe { Block::bind_layout(gl, program) }.unwrap();
    assert_eq!(method(), before);

    // A tool that wraps the context keeps the method that it found.
    web_sys::js_sys::Reflect::set(&raw, &"isProgram".into(), &before).unwrap();
    let error = unsafe { Block::bind_layout(gl, program) }.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
}

#[wasm_bindgen_test]
fn a_structs_binding_keeps_two_blocks_apart() {
    #[derive(UniformBlock)]
    #[ubo(binding = 2)]
    struct Fog {
        density: f32,
    }
    let gl = &context();
    let blocks = "uniform Sky { vec4 zenith, horizon; }; uniform Fog { float density; };";
    let program = link(gl, blocks, "horizon.xyz, density");
    unsafe {
        assert_eq!(check_bindings(gl, program).unwrap_err().kind(), ErrorKind::Mismatch);
        let (sky, fog) = (Sky::bind_layout(gl, program), Fog::bind_layout(gl, program));
        check_bindings(gl, program).unwrap();
        UniformBuffer::new(gl, sky.unwrap(), &SKY).unwrap().bind(gl, 0).unwrap();
        UniformBuffer::new(gl, fog.unwrap(), &Fog { density: 7.0 }).unwrap().bind(gl, 2).unwrap();
    }
    assert_eq!(seen(gl, program), [2.0, 2.0, 2.0, 7.0]);
}

#[wasm_bindgen_test]
fn generated_glsl_for_a_shared_block_compiles() {
    let gl = &context();
    let program = link(
        gl,
        &Glsl::new(GlslVersion::Es(300)).uniform::<Sky>().finish().unwrap(),
        "zenith.xy, horizon.zw",
    );
    unsafe {
        UniformBuffer::new(gl, Sky::bind_layout(gl, program).unwrap(), &SKY).unwrap().bind(gl, 0)
    }
    .unwrap();
    assert_eq!(seen(gl, program), [1.0, 1.0, 2.0, 2.0]);
}

#[wasm_bindgen_test]
fn an_arena_of_two_types_and_parts_of_a_list() {
    #[derive(UniformBlock)]
    struct Taps<'a> {
        #[ubo(len_of = taps)]
        count: i32,
        #[ubo(max = 3)]
        taps: &'a [f32],
    }
    let gl = &context();
    let blocks =
        "uniform Sky { vec4 zenith, horizon; }; uniform Taps { int count; float taps[3]; };";
    let program = link(gl, blocks, "horizon.x, count, taps[1], taps[2]");
    unsafe {
        assert_eq!(gl.get_parameter_i32(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT), 256);
        let (skies, taps) =
            (Sky::bind_layout(gl, program).unwrap(), Taps::bind_layout(gl, program).unwrap());
        skies.attach(gl, program, 1).unwrap();
        taps.attach(gl, program, 2).unwrap();
        let mut arena = UniformArena::new(gl).unwrap();
        for len in [2, 300] {
            arena.clear();
            let push = |x| {
                (
                    arena.push(&skies, &SKY).unwrap(),
                    arena.push(taps.lend(), &Taps { count: 0, taps: &[0.0, x as f32] }).unwrap(),
                )
            };
            let slots: Vec<_> = (0..=len).map(push).collect();
            arena.upload(gl).unwrap();
            arena.bind(gl, 1, slots[len].0).unwrap();
            arena.bind(gl, 2, slots[len].1).unwrap();
            assert_eq!(seen(gl, program), [2.0, 2.0, len as f32, 0.0]);
        }

        let mut buffer = UniformBuffer::new(gl, taps, &Taps { count: 0, taps: &[1.0] }).unwrap();
        buffer.bind(gl, 2).unwrap();
        buffer.set(gl, field!(Taps, taps[1..]), &[5.0, 6.0]).unwrap();
        assert_eq!(seen(gl, program), [2.0, 1.0, 5.0, 6.0]);
        assert_eq!(buffer.get(gl, field!(Taps, taps[..2])).unwrap(), [1.0, 5.0]);
    }
}

/// docs/platforms.md states this limit.
#[wasm_bindgen_test]
fn a_block_nests_three_structs_and_no_more() {
    let links = |depth: usize| {
        let structs: String =
            (1..depth).map(|n| format!("struct S{n} {{ S{} s; }};", n - 1)).collect();
        let source = format!(
            "#version 300 es\nprecision highp float; struct S0 {{ float s; }}; {structs} \
             uniform B {{ S{} s; }};
            highp uint probe(int k) {{ return uint(s{}); }}",
            depth - 1,
            ".s".repeat(depth)
        );
        unsafe { headless::link_probe(&context(), &source) }.is_ok()
    };
    assert_eq!([3, 4].map(links), [true, false]);
}

#[wasm_bindgen_test]
fn a_block_with_no_struct_comes_from_the_program() {
    let gl = &context();
    let program = link(gl, BLOCK, VALUES);
    let schema = unsafe { ShaderBlocks::query(gl, program) }.unwrap().get("Block").unwrap();
    assert_eq!(schema, ShaderBlocks::from_glsl(BLOCK).unwrap().get("Block").unwrap());
    let mut block = DynamicBlock::new(&schema).unwrap();
    block.set("weights", &[0.0_f32, 0.0, 1.0][..]).unwrap();
    block.set("lights[1]", &value(1.0).lights[1]).unwrap();
    unsafe {
        let mut buffer = DynamicBuffer::new(gl, block).unwrap();
        buffer.attach(gl, program, 2).unwrap();
        buffer.bind(gl, 2).unwrap();
        assert_eq!(seen(gl, program), [1.0, 2.0, 1.0, 0.0]);
        buffer.block_mut().set_numbers("last", &[7.0]).unwrap();
        buffer.upload(gl).unwrap();
        assert_eq!(seen(gl, program), [1.0, 2.0, 1.0, 7.0]);
    }
}
