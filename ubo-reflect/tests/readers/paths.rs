//! How a path leads to a file, through an environment variable if it starts with one, and how the
//! file's language is told.

use ubo_layout::Language;
use ubo_reflect::{FaultKind, Shader};

use crate::support::{FileTree, HostOptions, assert_error, vulkan_file};

#[test]
fn a_path_may_start_with_a_variable() {
    let read = |path| HostOptions::new().read(path);
    let module = read("$CARGO_MANIFEST_DIR/../tests/shaders/spirv/features.spv").unwrap();
    assert!(!module.blocks.is_empty());
    for (path, phrase) in [
        ("$UBO_UNSET/a.spv", "`UBO_UNSET`, which is not set"),
        ("gone.wgsl", "gone.wgsl"),
        ("a.hlsl", "$OUT_DIR"),
    ] {
        assert_error(read(path), FaultKind::Invalid, &[phrase]);
    }
}

#[test]
fn a_module_is_known_by_its_first_word() {
    let names = |shader: Shader| -> Vec<_> {
        shader.blocks.into_iter().map(|entry| entry.block.map(|_| entry.name).unwrap()).collect()
    };
    let module = vulkan_file("grade.spv");
    let expected = names(HostOptions::new().read_bytes(Language::SpirV, &module).unwrap());
    assert!(!expected.is_empty());

    let big_endian: Vec<u8> =
        module.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    for (name, bytes) in [("grade", &module), ("grade.comp", &module), ("grade.bin", &big_endian)] {
        let tree = FileTree::new(&[(name, bytes)]);
        assert_eq!(names(HostOptions::new().read(&tree.shader).unwrap()), expected, "{name}");
    }
}
