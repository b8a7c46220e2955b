//! A struct's `binding`, and `check_bindings`.

use glow::HasContext;
use headless::Api;
use ubo_core::{
    DynamicBlock, DynamicBuffer, ErrorKind, Glsl, GlslVersion, Layout, RawGl, ShaderBlocks,
    StorageBlock, StorageBuffer, UniformArena, UniformBlock, UniformBuffer, UniformStream,
    check_bindings,
};

use crate::buffers::{PAIR, Pair, VALUES, pair};
use crate::harness::{Backend, Gl, Suite, assert_error, on_every_driver};
use crate::spy::{self, SPY};
use crate::storage::{COUNTED, Compute, Counted};

pub fn add(suite: &mut Suite) {
    on_every_driver!(
        suite,
        bind_layout_makes_the_structs_binding_true,
        blocks_that_differ_may_not_share_a_point,
        a_bound_range_must_hold_its_block,
        a_check_compares_the_structs_binding,
        a_buffer_from_before_a_reload_is_refused,
        buffers_of_equal_blocks_may_not_be_swapped,
        a_pending_error_stays,
    );
    suite.on_drivers(
        "bindings::without_labels_the_size_counts",
        true,
        without_labels_the_size_counts,
    );
    suite.on_drivers("bindings::storage_blocks_may_share", true, storage_blocks_may_share);
    suite.on_drivers("bindings::storage_blocks_are_covered", true, storage_blocks_are_covered);
}

#[derive(UniformBlock)]
#[ubo(binding = 2, alias = "Haze")]
struct Fog {
    density: f32,
}

fn bind_layout_makes_the_structs_binding_true<G: Backend>(gl: &Gl<G>) {
    let context = &**gl;
    let without_binding = Glsl::new(GlslVersion::Core(330)).uniform::<Fog>().finish().unwrap();
    let program = gl.program(&without_binding, &["density"]);
    unsafe {
        let point = |program| Fog::bind_layout_named(context, program, "Fog").unwrap().binding();
        assert_eq!([point(program), point(program)], [Some(0); 2]);
        for _ in 0..2 {
            let layout = Fog::bind_layout(context, program).unwrap();
            assert_eq!((layout.binding(), layout.schema().binding()), (Some(2), Some(2)));
            let buffer = UniformBuffer::new(context, layout, &Fog { density: 7.0 }).unwrap();
            buffer.bind(context, 2).unwrap();
            assert_eq!(gl.floats(program, 1), [7.0]);
        }

        let aliased = gl.program("uniform Haze { float density; } haze;", &["haze.density"]);
        Fog::bind_layout(context, aliased).unwrap().check(context, program).unwrap();
        assert_eq!(gl.floats(aliased, 1), [7.0]);

        let neither = gl.program("uniform Mist { float density; };", &["density"]);
        let outcome = Fog::bind_layout(context, neither);
        assert_error(outcome, ErrorKind::BlockNotFound, &["`Fog` or `Haze`"]);

        let elsewhere =
            gl.program("layout(binding = 3) uniform Fog { float density; };", &["density"]);
        let outcome = Fog::bind_layout(context, elsewhere);
        assert_error(outcome, ErrorKind::Mismatch, &["`binding = 2`", "point 3"]);
        assert_eq!(point(elsewhere), Some(3));

        let other_members = gl.program("uniform Fog { int density; };", &["density"]);
        assert_error(Fog::bind_layout(context, other_members), ErrorKind::Mismatch, &["`int`"]);
        assert_eq!(ubo_core::BlockInfo::query(context, other_members).unwrap()[0].binding, 0);
    }
}

fn blocks_that_differ_may_not_share_a_point<G: Backend>(gl: &Gl<G>) {
    let context = &**gl;
    let twins = "uniform A { float x; } a[2]; uniform B { float x; };";
    let twins = gl.program(twins, &["a[0].x", "a[1].x", "x"]);
    let program = gl.program(&format!("{PAIR} uniform Other {{ float x; }};"), &["a", "x"]);
    unsafe {
        let layout = Pair::bind_layout(context, program).unwrap();
        let buffer = UniformBuffer::new(context, layout, &pair(1.0)).unwrap();
        buffer.bind(context, 0).unwrap();
        let parts = ["`A[0]`, `A[1]`, `B` all read binding point 0"];
        assert_error(check_bindings(context, twins), ErrorKind::Mismatch, &parts);
        let parts = ["`Pair`", "`Other`", "both read binding point 0"];
        assert_error(check_bindings(context, program), ErrorKind::Mismatch, &parts);

        Pair::bind_layout(context, program).unwrap().attach(context, program, 4).unwrap();
        let forgotten = "`Other` reads binding point 0, whose buffer was made for `Pair`";
        let parts = ["`Pair` reads binding point 4, which has no buffer", forgotten, "`attach` it"];
        assert_error(check_bindings(context, program), ErrorKind::Mismatch, &parts);
        let other = ShaderBlocks::query(context, program).unwrap().get("Other").unwrap();
        let mut other = DynamicBuffer::new(context, DynamicBlock::new(&other).unwrap()).unwrap();
        other.bind(context, 0).unwrap();
        buffer.bind(context, 4).unwrap();
        check_bindings(context, program).unwrap();

        // Away from point 0, equal blocks share on purpose, and others never do.
        for (program, blocks) in [(twins, 3), (program, 2)] {
            let program = G::glow_program(program);
            (0..blocks).for_each(|block| gl.glow().uniform_block_binding(program, block, 5));
        }
        other.bind(context, 5).unwrap();
        check_bindings(context, twins).unwrap();
        assert_error(check_bindings(context, program), ErrorKind::Mismatch, &["differ", "point 5"]);

        Pair::bind_layout(context, program).unwrap().attach(context, program, 4).unwrap();
        buffer.destroy(context);
        assert_error(check_bindings(context, program), ErrorKind::Mismatch, &parts[..1]);
    }
}

fn a_bound_range_must_hold_its_block<G: Backend>(gl: &Gl<G>) {
    const TARGET: u32 = glow::UNIFORM_BUFFER;
    let (context, host) = (&**gl, gl.glow());
    let program = gl.program(&format!("layout(std140) {PAIR}"), &VALUES);
    unsafe {
        let check = || check_bindings(context, program);
        let buffer = host.create_buffer().ok();
        host.bind_buffer_base(TARGET, 0, buffer);
        host.buffer_data_size(TARGET, 32, glow::DYNAMIC_DRAW);
        assert_error(check(), ErrorKind::Mismatch, &["`Pair`", "32 bytes"]);

        host.buffer_data_size(TARGET, 256 + 48, glow::DYNAMIC_DRAW);
        host.bind_buffer_range(TARGET, 0, buffer, 256, 32);
        assert_error(check(), ErrorKind::Mismatch, &["`Pair`", "32 bytes"]);
        host.bind_buffer_range(TARGET, 0, buffer, 256, 48);
        check().unwrap();
        host.buffer_data_size(TARGET, 300, glow::DYNAMIC_DRAW);
        assert_error(check(), ErrorKind::Mismatch, &["`Pair`", "256..304", "300 bytes"]);
        assert_eq!(host.get_parameter_i32(glow::COPY_WRITE_BUFFER_BINDING), 0);
    }
}

fn storage_blocks_are_covered(gl: &Gl<RawGl>) {
    #[derive(StorageBlock)]
    #[ubo(layout = "std430", binding = 3)]
    struct Seen {
        seen: Vec<u32>,
    }
    let compute = Compute::new(gl, &gl.header, COUNTED, "void main() { seen[0] = values[count]; }");
    let (context, program) = (&**gl, compute.program.0.get());
    unsafe {
        let check = || check_bindings(context, program);
        assert_error(check(), ErrorKind::Mismatch, &["`Counted`", "`Seen`", "no buffer"]);
        check_bindings(gl.glow(), compute.program).unwrap();

        let seen = StorageBuffer::new(context, &Seen { seen: vec![0] }).unwrap();
        seen.bind(context, 0).unwrap();
        let mut counted =
            StorageBuffer::new(context, &Counted { count: 0, values: vec![] }).unwrap();
        counted.bind(context, 1).unwrap();
        assert_error(check(), ErrorKind::Mismatch, &["`Counted`", "4 bytes", "needs 8"]);
        counted.resize(context, 1).unwrap();
        check().unwrap();

        let moved = Seen::bind_layout(context, program);
        match gl.api {
            Api::Es => assert_error(moved, ErrorKind::Unsupported, &["`layout(binding = 3)`"]),
            Api::Desktop => assert_error(check(), ErrorKind::Mismatch, &["`Seen`", "point 3"]),
        }
    }
}

fn a_check_compares_the_structs_binding<G: Backend>(gl: &Gl<G>) {
    let context = &**gl;
    for (point, is_right) in [(0, true), (2, true), (3, false)] {
        let text = format!("layout(std140, binding = {point}) uniform Haze {{ float density; }};");
        let program = gl.program(&text, &["density"]);
        unsafe {
            let blocks = ShaderBlocks::query(context, program).unwrap();
            let outcomes = [
                Layout::<Fog>::std140().check(context, program),
                Fog::check_std140(context, program),
                blocks.check::<Fog>(),
                blocks.layout::<Fog>().map(drop),
            ];
            for outcome in outcomes {
                match is_right {
                    true => outcome.unwrap(),
                    false => {
                        assert_error(outcome, ErrorKind::Mismatch, &["`binding = 2`", "point 3"])
                    }
                }
            }
            blocks.layout_named::<Fog>("Haze").unwrap().attach(context, program, 4).unwrap();
        }
    }
}

#[derive(UniformBlock)]
#[ubo(layout = "shared")]
struct Sky {
    zenith: [f32; 4],
    horizon: [f32; 4],
}

const SKY: Sky = Sky { zenith: [1.0; 4], horizon: [2.0; 4] };

/// A program whose block `Sky` has these `members`, and reads point 1.
fn sky<G: Backend>(gl: &Gl<G>, members: &str) -> G::Program {
    let text = format!("layout(binding = 1) uniform Sky {{ {members} }} sky;");
    gl.program(&text, &["sky.zenith.x", "sky.horizon.x"])
}

/// Each block here has 32 bytes, so no check of sizes could tell them apart.
fn a_buffer_from_before_a_reload_is_refused<G: Backend>(gl: &Gl<G>) {
    let context = &**gl;
    let (old, new) = (sky(gl, "vec4 zenith, horizon;"), sky(gl, "vec4 horizon, zenith;"));
    let retyped = sky(gl, "vec4 zenith; ivec4 horizon;");
    // `check_bindings` must pass just the program that draws the right picture.
    let assert_fits_only = |right, wrong| unsafe {
        check_bindings(context, right).unwrap();
        assert_eq!([right, wrong].map(|program| gl.floats(program, 2)), [[1.0, 2.0], [2.0, 1.0]]);
        let parts = ["`Sky` reads binding point 1", "`set_layout`", "`zenith` is at offset"];
        assert_error(check_bindings(context, wrong), ErrorKind::Mismatch, &parts);
        assert_error(check_bindings(context, retyped), ErrorKind::Mismatch, &["`ivec4`"]);
    };
    unsafe {
        let layout = |program| Sky::bind_layout(context, program).unwrap();
        let mut buffer = UniformBuffer::new(context, layout(old), &SKY).unwrap();
        buffer.bind(context, 1).unwrap();
        assert_fits_only(old, new);
        buffer.set_layout(context, layout(new), &SKY).unwrap();
        assert_fits_only(new, old);
        let number = G::glow_buffer(buffer.raw(context)).0.get();
        assert!(gl.glow().get_object_label(glow::BUFFER, number).starts_with("Sky "));
        // GL keeps the buffer of a value that is only dropped.
        drop(buffer);
        assert_fits_only(new, old);

        let mut stream = UniformStream::new(context, layout(old)).unwrap();
        for (right, wrong) in [(old, new), (new, old)] {
            stream.set_layout(context, layout(right)).unwrap();
            stream.upload(context, [SKY]).unwrap();
            stream.bind(context, 1, 0).unwrap();
            assert_fits_only(right, wrong);
        }

        let schema = |program| ShaderBlocks::query(context, program).unwrap().get("Sky").unwrap();
        let mut block = DynamicBlock::new(&schema(old)).unwrap();
        block.set("zenith", &SKY.zenith).unwrap();
        block.set("horizon", &SKY.horizon).unwrap();
        let mut dynamic = DynamicBuffer::new(context, block).unwrap();
        dynamic.bind(context, 1).unwrap();
        dynamic.block_mut().set_schema(&schema(new)).unwrap();
        assert_fits_only(old, new);
        dynamic.upload(context).unwrap();
        assert_fits_only(new, old);

        // An arena holds any blocks, so only its ranges' sizes are known.
        let mut arena = UniformArena::new(context).unwrap();
        let slot = arena.push(&layout(old), &SKY).unwrap();
        arena.upload(context).unwrap();
        arena.bind(context, 1, slot).unwrap();
        check_bindings(context, new).unwrap();
    }
}

fn buffers_of_equal_blocks_may_not_be_swapped<G: Backend>(gl: &Gl<G>) {
    let context = &**gl;
    let text = "layout(binding = 1) uniform Sky { vec4 zenith, horizon; } sky;
        layout(binding = 2) uniform Sea { vec4 zenith, horizon; } sea;";
    let program = gl.program(text, &["sky.zenith.x", "sea.zenith.x"]);
    unsafe {
        let [sky, sea] = ["Sky", "Sea"].map(|name| {
            let layout = Sky::bind_layout_named(context, program, name).unwrap();
            UniformBuffer::new(context, layout, &SKY).unwrap()
        });
        let check = |first: &UniformBuffer<Sky>, second: &UniformBuffer<Sky>| {
            first.bind(context, 1).unwrap();
            second.bind(context, 2).unwrap();
            check_bindings(context, program)
        };
        check(&sky, &sea).unwrap();
        check(&sky, &sky).unwrap();
        let parts = ["`Sky` reads binding point 1, whose buffer was made for `Sea`"];
        assert_error(check(&sea, &sky), ErrorKind::Mismatch, &parts);
    }
}

fn without_labels_the_size_counts(gl: &Gl<RawGl>) {
    let (old, new) = (sky(gl, "vec4 zenith, horizon;"), sky(gl, "vec4 horizon, zenith;"));
    let longer = sky(gl, "vec4 zenith, horizon, ground;");
    SPY.with_borrow_mut(|spy| spy.version = Some(c"OpenGL ES 3.0"));
    let context = &spy::context(gl, &[(glow::NUM_EXTENSIONS, 0)]);
    unsafe {
        let layout = Sky::bind_layout(context, old).unwrap();
        UniformBuffer::new(context, layout, &SKY).unwrap().bind(context, 1).unwrap();
        check_bindings(context, new).unwrap();
        assert_error(check_bindings(context, longer), ErrorKind::Mismatch, &["needs 48"]);
    }
}

fn a_pending_error_stays<G: Backend>(gl: &Gl<G>) {
    let (context, host) = (&**gl, gl.glow());
    let twins = |point| {
        let block = |name| format!("layout(binding = {point}) uniform {name} {{ float density; }}");
        let text = format!("{} fog; {} mist;", block("Fog"), block("Mist"));
        gl.program(&text, &["fog.density", "mist.density"])
    };
    let (right, wrong) = (twins(2), twins(0));
    unsafe {
        let layout = Fog::bind_layout(context, right).unwrap();
        UniformBuffer::new(context, layout, &Fog { density: 1.0 })
            .unwrap()
            .bind(context, 2)
            .unwrap();
        let mistakes: [(u32, &dyn Fn()); 3] = [
            (glow::INVALID_ENUM, &|| host.enable(0)),
            (glow::INVALID_VALUE, &|| host.line_width(-1.0)),
            (glow::INVALID_OPERATION, &|| {
                host.buffer_data_size(glow::PIXEL_PACK_BUFFER, 4, glow::STATIC_DRAW)
            }),
        ];
        for (error, make_mistake) in mistakes {
            make_mistake();
            check_bindings(context, right).unwrap();
            assert_error(check_bindings(context, wrong), ErrorKind::Mismatch, &["`Fog`, `Mist`"]);
            ShaderBlocks::query(context, right).unwrap().get("Mist").unwrap();
            assert_eq!([host.get_error(), host.get_error()], [error, glow::NO_ERROR]);
        }

        // No harmless call raises this one, so it shows that a pass never takes an error.
        host.bind_framebuffer(glow::FRAMEBUFFER, host.create_framebuffer().ok());
        host.clear(glow::COLOR_BUFFER_BIT);
        check_bindings(context, right).unwrap();
        assert_eq!(host.get_error(), glow::INVALID_FRAMEBUFFER_OPERATION);
    }
}

/// `Layout::fixed` has 12 bytes here, and Mesa asks for a buffer of 16.
fn storage_blocks_may_share(gl: &Gl<RawGl>) {
    #[derive(StorageBlock)]
    #[ubo(layout = "std430")]
    struct Three {
        a: i32,
        b: i32,
        c: i32,
    }
    const THREE: &str = "layout(std430, binding = 1) buffer Three { int a, b, c; };";
    const WORDS: &str = "layout(std430, binding = 1) buffer Words { uint words[]; };";
    let program = |blocks: &str, value: &str| {
        let main = format!("void main() {{ seen[0] = uint({value}); }}");
        Compute::new(gl, &gl.header, blocks, &main).program.0.get()
    };
    let (alone, other) = (program(THREE, "c"), program(WORDS, "words[2]"));
    let both = program(&format!("{WORDS} {THREE}"), "words[1] + uint(c)");
    let context = &**gl;
    unsafe {
        let host = gl.glow();
        host.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, 0, host.create_buffer().ok());
        host.buffer_data_size(glow::SHADER_STORAGE_BUFFER, 16, glow::DYNAMIC_DRAW);
        let value = Three { a: 1, b: 2, c: 3 };
        let buffer = StorageBuffer::new(context, &value).unwrap();
        buffer.layout().check(context, alone).unwrap();
        assert_eq!((buffer.layout().size(), buffer.read(context).unwrap().c), (12, 3));
        buffer.bind(context, 1).unwrap();
        check_bindings(context, alone).unwrap();
        check_bindings(context, both).unwrap();
        let error = check_bindings(context, other).unwrap_err().to_string();
        assert!(error.contains("made for `Three`") && !error.contains("field"), "{error}");
    }
}
