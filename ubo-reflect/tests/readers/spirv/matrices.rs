//! `RowMajor` in a module means a row-major matrix if the source was GLSL, and a column-major one
//! if it was HLSL or Slang. These tests cover how the reader learns the language, and what it does
//! if nothing tells it. The tests with a device run the same modules.

use ubo_layout::SourceLanguage::{self, Glsl, Hlsl, Slang};
use ubo_reflect::{ReadOptions, Shader};

use super::{assert_refused, bound, file, get, members, module, read};

fn compiled_from(language: SourceLanguage, name: &str) -> Shader {
    let options = ReadOptions { compiled_from: Some(language), ..ReadOptions::default() };
    read(&file(&format!("{name}.spv")), &options).unwrap()
}

#[test]
fn row_major_in_an_unknown_language_refuses_only_its_block() {
    for name in ["camera.optimized", "camera.g0", "camera.stripped"] {
        assert_refused(bound(&module(name), 0), "compiled_from");
        assert_eq!(members(bound(&module(name), 1)), "vec4[] _m0@0");
        assert_eq!(members(bound(&compiled_from(Hlsl, name), 0)), "mat4 _m0@0");
        assert_eq!(members(bound(&compiled_from(Slang, name), 0)), "mat4 _m0@0");
        assert_eq!(members(bound(&compiled_from(Glsl, name), 0)), "row_major mat4 _m0@0");
    }
    assert_refused(bound(&module("matrices.stripped"), 0), "compiled_from");
}

#[test]
fn the_option_overrides_the_module_but_keeps_its_compilers_names() {
    assert_eq!(members(get(&module("camera.slang"), "Camera")), "row_major mat4 view@0");
    assert_eq!(members(get(&compiled_from(Glsl, "camera.slang"), "Camera")), "mat4 view@0");
}

#[test]
fn a_matrix_in_slangs_wrapper_follows_the_language_too() {
    let name = "pointers.slang";
    assert_eq!(members(get(&module(name), "Joint")), "mat4x3 pose@0, row_major mat4x3 rest@48");
    let as_glsl = get(&compiled_from(Glsl, name), "Joint");
    assert_eq!(members(as_glsl), "row_major mat3x4 pose@0, mat3x4 rest@48");
}
