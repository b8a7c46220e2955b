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
            assert_eq!((layout.size(), layout.offset_of(field!(Scene, weights)).unwrap()), (224, 160));
            assert_eq!(layout.members(), Layout::<ByHand>::std140().members());
        }
    )+};
}

same_block! {
    byte_order_mark: "tests/shaders/good/byte-order-mark.frag";
    const_length: "tests/shaders/good/const-length.frag";
    crlf: "tests/shaders/good/crlf.frag";
    default_layout: "tests/shaders/good/default-layout.frag";
    define_length: "tests/shaders/good/define-length.frag";
    engine_directives: "tests/shaders/good/engine-directives.frag";
    es_precision: "tests/shaders/good/es-precision.frag";
    if_inside_block: "tests/shaders/good/if-inside-block.frag";
    include: "tests/shaders/good/include.frag";
    latin1_comment: "tests/shaders/good/latin1-comment.frag";
    macro_qualifier: "tests/shaders/good/macro-qualifier.frag";
    no_version: "tests/shaders/good/no-version.frag";
    plain: "tests/shaders/good/plain.frag";
    several_declarators: "tests/shaders/good/several-declarators.frag";
    vulkan_set: "tests/shaders/good/vulkan-set.frag";
    length_from_host: "tests/shaders/bad/length-from-host.frag", defines(MAX_LIGHTS = 4);
    block_switched_on: "tests/shaders/bad/block-switched-off.frag", defines(USE_BLOCKS);
}

mod awkward {
    ubo_core::include_blocks!("tests/shaders/awkward.comp", include_dirs("tests/shaders/good/lib"));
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
        shader = "tests/shaders/awkward.comp",
        include_dirs("tests/shaders/good/lib")
    )]
    struct Loose {
        b: [[f32; 2]; 2],
        a: f32,
    }
    #[derive(UniformBlock)]
    #[ubo(
        name = "Placed",
        allow_inactive,
        shader = "tests/shaders/awkward.comp",
        include_dirs("tests/shaders/good/lib")
    )]
    struct Variant {
        a: f32,
        #[ubo(align = 32)]
        b: [f32; 9],
        optional: f32,
    }
    assert_eq!(Variant { a: 0.0, b: [0.0; 9], optional: 0.0 }.to_std140().len(), 192);
}
