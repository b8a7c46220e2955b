//! Shader files as people write them, through both macros.

use ubo_core::{GlslStruct, Layout, StorageBlock, UniformBlock, field, include_blocks};

#[derive(GlslStruct)]
struct Light {
    position: glam::Vec3,
    radius: f32,
}

const LIGHTS: usize = 4;
type Eye = [f32; 3];

macro_rules! same_block {
    ($($test:ident: $path:literal $(, $option:ident $values:tt)?;)+) => {$(
        #[test]
        fn $test() {
            #[derive(UniformBlock)]
            #[ubo(name = "Scene", instance = "scene", shader = $path $(, $option $values)?)]
            struct ByHand {
                view: glam::Mat4,
                eye: Eye,
                exposure: f32,
                gamma: f32,
                lights: [self::Light; LIGHTS],
                #[ubo(array)]
                weights: [f32; 3],
                flags: u32,
            }
            include_blocks!($path $(, $option $values)?);
            let layout = Layout::<Scene>::std140();
            let weights = layout.offset_of(field!(Scene, weights)).unwrap();
            assert_eq!((layout.size(), weights), (224, 160));
            assert_eq!(layout.members(), Layout::<ByHand>::std140().members());
        }
    )+};
}

same_block! {
    byte_order_mark: "../shaders/good/byte-order-mark.frag";
    const_length: "../shaders/good/const-length.frag";
    crlf: "../shaders/good/crlf.frag";
    default_layout: "../shaders/good/default-layout.frag";
    define_length: "../shaders/good/define-length.frag";
    engine_directives: "../shaders/good/engine-directives.frag";
    es_precision: "../shaders/good/es-precision.frag";
    if_inside_block: "../shaders/good/if-inside-block.frag", undefined(FOG);
    include: "../shaders/good/include.frag";
    latin1_comment: "../shaders/good/latin1-comment.frag";
    macro_qualifier: "../shaders/good/macro-qualifier.frag";
    no_version: "../shaders/good/no-version.frag";
    plain: "../shaders/good/plain.frag";
    several_declarators: "../shaders/good/several-declarators.frag";
    vulkan_set: "../shaders/good/vulkan-set.frag";
    import: "../shaders/engines/import.frag";
    keyword_first_default: "../shaders/engines/keyword-first-default.frag";
    length_method: "../shaders/engines/length-method.frag";
    nameless_struct_uniform: "../shaders/engines/nameless-struct-uniform.frag";
    prototype: "../shaders/engines/prototype.frag";
    required_extension: "../shaders/engines/required-extension.frag";
    section_marker: "../shaders/engines/section-marker.frag";
    vendor_default: "../shaders/engines/vendor-default.frag";
    vulkan_default: "../shaders/engines/vulkan-default.frag";
    length_from_host: "../shaders/bad/length-from-host.frag", defines(MAX_LIGHTS = 4);
    block_switched_on: "../shaders/bad/block-switched-off.frag", defines(USE_BLOCKS);
}

mod awkward {
    ubo_core::include_blocks!("../shaders/awkward.comp", include_dirs("../shaders/good/lib"));
}

#[test]
fn awkward_names_become_rust_names() {
    use awkward::{Items, Light, Names};
    let light = Light { position: [0.0; 3], radius: 0.0 };
    let names = Names {
        r#type: 1,
        self_: 2,
        foo_bar_2: 3,
        foo_bar: 4,
        u_mvp_matrix: [[0.0; 3]; 2],
        grid: [[5.0; 2]; 3],
        light,
    };
    let copy = names;
    assert_eq!(copy, names);
    assert_eq!(bytemuck::pod_read_unaligned::<[i32; 4]>(&names.to_std140()[..16]), [1, 2, 3, 4]);
    let layout = Layout::<Names>::std140();
    assert_eq!((&*layout.members()[2].name, layout.binding()), ("fooBar", Some(3)));
    assert_eq!(layout.offset_of(field!(Names, grid[2][1])).unwrap(), 144);
    assert_eq!(Items { items: vec![light; 2] }.clone().std430_size(), 32);
}

/// Under `shared` the driver says where members are, so their order does not matter.
#[test]
fn what_is_no_mismatch() {
    #[derive(UniformBlock)]
    #[ubo(
        layout = "shared",
        shader = "../shaders/awkward.comp",
        include_dirs("../shaders/good/lib")
    )]
    struct Loose {
        b: [[f32; 2]; 2],
        a: f32,
    }
    #[derive(UniformBlock)]
    #[ubo(
        name = "Placed",
        allow_inactive,
        shader = "../shaders/awkward.comp",
        include_dirs("../shaders/good/lib")
    )]
    struct Variant {
        a: f32,
        #[ubo(align = 32)]
        b: [f32; 9],
        optional: f32,
    }
    assert_eq!(Variant { a: 0.0, b: [0.0; 9], optional: 0.0 }.to_std140().len(), 192);
}

/// vulkano's issue 549.
#[test]
fn the_stages_of_a_program_share_their_types() {
    // Its own `Engine` and `Default` collide with nothing that is generated.
    struct Engine;
    include_blocks!("../shaders/program/lit.vert", "../shaders/program/lit.frag");
    impl Default for Camera {
        fn default() -> Camera {
            Camera { view: [[1.0; 4]; 4], eye: [0.0; 3] }
        }
    }
    let (light, Engine) = (Light { position: [0.0; 3], radius: 1.0 }, Engine);
    let skin =
        Skin { bones: [[[0.0; 3]; 4]; 64], wide: [[0.0; 2]; 2], mirrored: [true; 2], glow: light };
    let lights = Lights { counts: [0; 2], lights: vec![skin.glow] };
    assert_eq!((Camera::default().to_std140().len(), lights.lights.len()), (80, 1));
    assert_eq!(
        (Layout::<Camera>::fixed().binding(), Layout::<Weights>::fixed().stride()),
        (Some(2), Some(16))
    );
    Lights::check_source(
        "struct L { float radius; vec3 position; }; buffer Lights { uvec2 counts; L lights[]; };",
    )
    .unwrap();
}

/// vulkano's issue 1460.
#[test]
fn options_pick_blocks_derives_and_types() {
    include_blocks!(
        "../shaders/program/lit.vert",
        "../shaders/program/odd.frag",
        only(Camera, Skin, Engine, Plain, Items),
        derive(Default, Clone),
        math = glam,
        vulkan,
    );
    let Camera { view, eye } = Camera::default();
    assert_eq!((view, eye), (glam::Mat4::ZERO, glam::Vec3::ZERO));
    let Skin { bones, wide, mirrored, .. } = Skin::default();
    assert_eq!(
        (bones, wide, mirrored),
        ([[[0.0; 3]; 4]; 64], glam::DMat2::ZERO, glam::BVec2::FALSE)
    );
    assert_eq!((Plain::default().to_std140(), Engine::default().time), ([0; 1024], 0.0));
    assert_eq!(
        (Items::default().std430_size(), Items { items: vec![0.0; 3] }.std430_size()),
        (0, 12)
    );
}

#[test]
fn more_derives_go_on_every_struct() {
    include_blocks!("../shaders/program/lit.frag", only(Lights), derive(PartialOrd));
    let lights =
        |radius| Lights { counts: [0; 2], lights: vec![Light { position: [0.0; 3], radius }] };
    assert!(lights(1.0) < lights(2.0));
}

#[test]
fn vulkans_default_is_std140_and_shared_still_passes() {
    #[derive(UniformBlock)]
    #[ubo(name = "Plain", shader = "../shaders/program/odd.frag", vulkan)]
    struct Constant {
        v: [[f32; 4]; 64],
    }
    #[derive(UniformBlock)]
    #[ubo(layout = "shared", shader = "../shaders/program/odd.frag", vulkan)]
    struct Plain {
        v: [[f32; 4]; 64],
    }
    assert_eq!(Constant::STD140_SIZE, 1024);
}

/// The strides and the length are those of glslang's module for this file.
#[test]
fn push_constants_and_buffer_references_are_declared() {
    use ubo_core::{Block, ShaderReader};
    include_blocks!("../shaders/program/pointers.comp", undefined(DEBUG));
    let job = Job { weights: 1, counts: 2, tight: 3, taps: [0.5; 3] };
    assert_eq!(job.to_fixed().len(), 36);
    assert_eq!(Weight::FIXED_STRIDE, 4);

    let blocks = ShaderReader::new().read("../shaders/program/pointers.comp").unwrap();
    // std430 does not give these two their strides, so they take their layouts from the shader.
    assert_eq!(blocks.layout::<Count>().unwrap().size(), 16);
    assert_eq!(blocks.layout::<Tight>().unwrap().size(), 20);
    let message = blocks.get("Job").unwrap_err().to_string();
    assert!(message.contains("`DEBUG`") && message.contains("ShaderReader::undefine"), "{message}");
}

#[test]
fn each_mistake_with_specialize_has_a_cure_that_works() {
    let shader = |default: u32, members: &str| {
        format!(
            "layout(constant_id = 0) const int COUNT = {default};
             layout(set = 0, std430) buffer B {{ {members} }};"
        )
    };
    let errors = |shader: String, value: &str, fields: &str| {
        let source = format!(
            "#[derive(ubo_core::StorageBlock)]
             #[ubo(layout = \"std430\", shader = \"a.comp\", specialize(COUNT = {value}))]
             pub struct B {{ {fields} }}"
        );
        crate::scratch::check("specialize", &source, &[("a.comp", &shader)]).concat()
    };
    let (members, fields) = ("float weights[COUNT]; float gain;", "weights: [f32; 8], gain: f32");

    let error = errors(shader(4, members), "8", fields);
    assert!(error.contains("the offsets were fixed with the default of `COUNT`"), "{error}");
    assert_eq!(errors(shader(8, members), "8", fields), "");
    let moved = shader(4, "float gain; float weights[COUNT];");
    assert_eq!(errors(moved, "8", "gain: f32, weights: [f32; 8]"), "");

    let error = errors(shader(8, members), "COUNT", fields);
    assert!(error.contains("the value of `COUNT` must be a literal number"), "{error}");
}
