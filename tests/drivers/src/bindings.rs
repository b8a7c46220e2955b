//! A struct's `binding`, and `check_bindings`.

use glow::HasContext;
use headless::Api;
use ubo_core::{
    ErrorKind, Glsl, GlslVersion, Layout, RawGl, StorageBlock, StorageBuffer, UniformBlock,
    UniformBuffer, check_bindings,
};

use crate::buffers::{PAIR, Pair, VALUES, pair};
use crate::harness::{Backend, Gl, Suite, assert_error, on_every_driver};
use crate::storage::{COUNTED, Compute, Counted};

pub fn add(suite: &mut Suite) {
    on_every_driver!(
        suite,
        bind_layout_makes_the_structs_binding_true,
        blocks_that_differ_may_not_share_a_point,
        a_bound_range_must_hold_its_block,
    );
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
        let buffer = UniformBuffer::new(context, Layout::std140(), &pair(1.0)).unwrap();
        buffer.bind(context, 0).unwrap();
        check_bindings(context, twins).unwrap();
        let parts = ["`Pair`", "`Other`", "both read binding point 0"];
        assert_error(check_bindings(context, program), ErrorKind::Mismatch, &parts);

        Pair::bind_layout(context, program).unwrap().attach(context, program, 4).unwrap();
        let parts = ["`Pair` reads binding point 4, which has no buffer"];
        assert_error(check_bindings(context, program), ErrorKind::Mismatch, &parts);
        buffer.bind(context, 4).unwrap();
        check_bindings(context, program).unwrap();
        buffer.destroy(context);
        assert_error(check_bindings(context, program), ErrorKind::Mismatch, &parts);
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
