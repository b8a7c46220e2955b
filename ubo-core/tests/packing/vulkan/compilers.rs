//! One Rust struct serves the modules of glslang, DXC and Slang, whatever names and wrappers each
//! compiler makes up, and whatever it means by a row-major matrix.

use glam::{Affine3A, Mat4, Vec3, Vec4};
use ubo_core::ErrorKind::*;
use ubo_core::*;

use super::{file, module, offsets};
use crate::common::assert_error;

mod from_slang {
    ubo_core::include_blocks!("../tests/shaders/spirv/forms.slang.spv");
}
mod from_dxc {
    ubo_core::include_blocks!("../tests/shaders/spirv/dxc.spv");
}
mod named_by_slang {
    ubo_core::include_blocks!("../tests/shaders/spirv/names.slang.spv");
}

#[test]
fn a_structured_buffer_has_the_same_schema_from_every_compiler() {
    for name in ["glsl.1.3", "glsl.1.6", "hlsl", "slang"] {
        let products = module(&format!("matrices.{name}")).at(0, 1).unwrap();
        assert_eq!((products.kind(), products.stride()), (BlockKind::Storage, Some(16)));
        products.field::<Vec4>("products[1]").unwrap();
    }
}

#[test]
fn the_forms_of_dxc() {
    #[derive(UniformBlock)]
    #[ubo(layout = "shared", shader = "../tests/shaders/spirv/dxc.spv")]
    #[allow(clippy::upper_case_acronyms)]
    struct UBO {
        affine: Affine3A,
        near: f32,
        eye: Vec3,
    }
    let blocks = module("dxc");
    let names: Vec<_> = blocks.iter().map(|schema| schema.unwrap().name().to_owned()).collect();
    assert_eq!(names, ["ubo", "Other", "products", "Push", "Globals"]);
    assert_eq!(blocks.get("$Globals").unwrap().name(), "Globals");
    for layout in [blocks.layout::<UBO>(), blocks.layout_named("ubo")] {
        let members = layout.unwrap().members().to_vec();
        assert_eq!((members[0].row_major, members[2].offset), (false, 68));
    }
    blocks.layout::<from_dxc::ubo>().unwrap();
    blocks.check::<from_dxc::Push>().unwrap();
    module("forms.slang").check::<from_slang::Scene>().unwrap();
}

#[test]
fn the_names_that_slang_makes_up_become_rust_names() {
    use named_by_slang::{Flags, Sun, alive, view};
    let blocks = module("names.slang");
    let flags = Flags { bit_field_backing_0: 1, depth: 2.0 };
    assert_eq!(crate::common::words(&flags.to_fixed())[..2], [1, 2.0_f32.to_bits()]);
    assert_eq!(offsets(blocks.get("Scene")), [0, 4]);
    blocks.check::<Sun>().unwrap();
    blocks.check::<view>().unwrap();
    blocks.check::<alive>().unwrap();

    #[derive(UniformBlock)]
    #[ubo(name = "view", shader = "../tests/shaders/spirv/names.slang.spv")]
    struct View {
        any_name: Mat4,
    }
    blocks.check::<View>().unwrap();
}

#[test]
fn compiled_from_says_what_a_matrix_means() {
    #[derive(UniformBlock)]
    #[ubo(shader = "../tests/shaders/spirv/camera.optimized.spv", compiled_from = "hlsl")]
    #[ubo(binding = 0)]
    struct Camera {
        view: Mat4,
    }
    let check = |name, language| {
        ShaderReader::new().compiled_from(language).read_spirv(&file(name))?.check::<Camera>()
    };
    let unsaid = module("camera.optimized").check::<Camera>();
    assert_error(unsaid, InvalidSource, &["`ShaderReader::compiled_from`"]);
    check("camera.optimized.spv", SourceLanguage::Hlsl).unwrap();
    assert_error(check("camera.optimized.spv", SourceLanguage::Glsl), Mismatch, &["row"]);
    check("camera.slang.spv", SourceLanguage::Glsl).unwrap();
    assert_error(check("camera.slang.spv", SourceLanguage::Slang), Mismatch, &["row"]);
}
