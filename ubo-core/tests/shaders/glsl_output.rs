//! What `Glsl` prints and refuses. That it compiles is tested in tests/drivers.

use ubo_core::GlslVersion::{Core, Es};
use ubo_core::{ErrorKind, Glsl, GlslStruct, StorageBlock, UniformBlock};

use crate::common::assert_error;

#[derive(GlslStruct)]
struct Light {
    basis: [[f32; 2]; 2],
    on: bool,
}

#[derive(UniformBlock)]
#[ubo(binding = 2, instance = "sun")]
struct Sun {
    #[ubo(row_major)]
    light: Light,
}

#[derive(StorageBlock)]
#[ubo(binding = 1)]
struct Lamps {
    count: u32,
    lamps: Vec<Light>,
}

#[test]
fn each_struct_comes_once_and_before_its_use() {
    let text =
        Glsl::new(Es(310)).uniform::<Sun>().storage::<Lamps>().uniform::<Sun>().finish().unwrap();
    assert_eq!(
        text,
        "struct Light {\n    highp mat2 basis;\n    bool on;\n};\n\n\
         layout(std140, binding = 2) uniform Sun {\n    layout(row_major) Light light;\n} sun;\n\n\
         layout(std430, binding = 1) buffer Lamps {\n    highp uint count;\n    Light lamps[];\n\
         };\n"
    );
    assert!(
        Glsl::new(Core(330)).uniform::<Sun>().finish().unwrap().contains("layout(std140) uniform")
    );
}

macro_rules! refused {
    ($version:expr, $kind:ident, $parts:expr, $(#[$option:meta])* { $($fields:tt)+ }) => {{
        #[derive(UniformBlock)]
        $(#[$option])*
        struct B { $($fields)+ }
        assert_error(Glsl::new($version).uniform::<B>().finish(), ErrorKind::$kind, &$parts);
    }};
}

#[test]
fn what_a_version_lacks_names_one_that_has_it() {
    #[derive(GlslStruct)]
    struct Mixed {
        #[ubo(row_major)]
        a: [[f32; 2]; 2],
        b: [[f32; 2]; 2],
    }
    refused!(Core(330), Unsupported, ["`B.x`", "Core(400)", "`f32`"], { x: f64 });
    refused!(Es(320), Unsupported, ["doubles", "Core(400)"], { x: [f64; 2] });
    refused!(Es(300), Unsupported, ["array of arrays", "Es(310)"], { x: [[f32; 5]; 5] });
    refused!(Core(430), Unsupported, ["`offset`", "Core(440)"], { #[ubo(align = 32)] x: f32 });
    refused!(Core(140), Unsupported, ["instance", "Core(150)"], #[ubo(instance = "b")] { x: f32 });
    refused!(Core(120), Unsupported, ["Core(120)", "140"], { x: f32 });
    refused!(Core(460), Unsupported, ["move `row_major` to `x`"], { x: Mixed });
    assert_error(
        Glsl::new(Core(420)).storage::<Lamps>().finish(),
        ErrorKind::Unsupported,
        &["Core(430)"],
    );
}

#[test]
fn names_that_glsl_refuses() {
    #[derive(GlslStruct)]
    #[ubo(name = "Light")]
    struct Other {
        power: f32,
    }
    refused!(Core(330), InvalidName, ["`filter`", "reserved", "rename"], { filter: f32 });
    refused!(Core(330), InvalidName, ["`mat2x3`"], { mat2x3: f32 });
    refused!(Core(330), InvalidName, ["`isampler2DArray`"],
        { #[ubo(rename = "isampler2DArray")] x: f32 });
    refused!(Core(330), InvalidName, ["prefix"], { gl_x: f32 });
    refused!(Core(330), InvalidName, ["`__`"], { #[ubo(rename = "a__b")] x: f32 });
    refused!(Core(330), InvalidName, ["`input`", "`instance`"],
        #[ubo(instance = "input")] { x: f32 });
    refused!(Core(330), InvalidName, ["taken by block `B`"], #[ubo(instance = "B")] { x: f32 });
    refused!(Es(300), InvalidName, ["`distance`", "function", "instance"], { distance: f32 });
    refused!(Core(330), InvalidName, ["a different struct `Light`", "name ="],
        { a: Light, b: Other });

    #[derive(UniformBlock)]
    struct Totals {
        count: u32,
    }
    let both = Glsl::new(Core(430)).storage::<Lamps>().uniform::<Totals>().finish();
    assert_error(both, ErrorKind::InvalidName, &["`Totals.count`", "`Lamps.count`", "instance"]);
}

#[test]
fn each_layout_is_written_unless_webgl2_refuses_the_word() {
    #[derive(UniformBlock)]
    #[ubo(layout = "shared", binding = 1)]
    struct Shared {
        x: bool,
    }
    #[derive(StorageBlock)]
    #[ubo(layout = "packed")]
    struct Packed {
        #[ubo(max = 2)]
        y: Vec<bool>,
    }
    assert_eq!(
        Glsl::new(Es(300)).uniform::<Shared>().finish().unwrap(),
        "uniform Shared {\n    bool x;\n};\n"
    );
    assert_eq!(
        Glsl::new(Es(310)).uniform::<Shared>().storage::<Packed>().finish().unwrap(),
        "layout(shared, binding = 1) uniform Shared {\n    bool x;\n};\n\n\
         layout(packed) buffer Packed {\n    bool y[2];\n};\n"
    );
}

#[test]
fn a_block_takes_another_name() {
    #[derive(UniformBlock)]
    #[ubo(instance = "fog")]
    struct Fog {
        x: f32,
    }
    #[derive(StorageBlock)]
    struct Scene {
        x: f32,
    }
    let layout = ubo_core::Layout::<Fog>::fixed();
    assert_eq!(layout.members()[0].name, "Fog.x");
    assert_eq!(layout.named("Other[1]").members()[0].name, "Other.x");
    let glsl = || Glsl::new(Core(430));
    assert!(
        glsl()
            .uniform_named::<Fog>("Haze")
            .finish()
            .unwrap()
            .starts_with("layout(std140) uniform Haze {")
    );
    assert!(
        glsl()
            .storage_named::<Scene>("World")
            .finish()
            .unwrap()
            .starts_with("layout(std430) buffer World {")
    );
    assert_error(
        glsl().uniform_named::<Fog>("A { }; B").finish(),
        ErrorKind::InvalidName,
        &["no identifier"],
    );
}

#[test]
fn a_set_makes_a_block_vulkans() {
    #[derive(UniformBlock)]
    #[ubo(set = 1, binding = 2)]
    struct Fog {
        density: f32,
    }
    let text = Glsl::new(Core(450)).uniform::<Fog>().finish().unwrap();
    assert!(text.starts_with("layout(std140, set = 1, binding = 2) uniform Fog {"), "{text}");
    let schema = ubo_core::Layout::<Fog>::fixed().schema();
    assert_eq!(Glsl::new(Core(450)).schema(&schema).finish().unwrap(), text);
    let outcome = Glsl::new(Core(330)).uniform::<Fog>().finish();
    assert_error(outcome, ErrorKind::Unsupported, &["Vulkan", "`set`"]);
}
