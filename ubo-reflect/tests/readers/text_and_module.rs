//! A Vulkan shader's GLSL text and the module that glslang compiled from it give the same blocks.
//! The module's decorations are the oracle for the offsets and sizes that the GLSL reader works
//! out.

use ubo_layout::{BlockKind, Language};
use ubo_reflect::{DeclaredBlock, Shader};

use crate::support::{HostOptions, block, entry, flattened, vulkan_file};

/// The shader `name` of tests/shaders/spirv, read from its text and from its module.
fn both(name: &str, options: HostOptions) -> [Shader; 2] {
    [(Language::Glsl, "comp"), (Language::SpirV, "spv")].map(|(language, extension)| {
        options.read_bytes(language, &vulkan_file(&format!("{name}.{extension}"))).unwrap()
    })
}

/// The block at `binding` of set 0.
fn bound(shader: &Shader, binding: u32) -> DeclaredBlock {
    let entry = shader.blocks.iter().find(|it| (it.set, it.binding) == (Some(0), Some(binding)));
    entry.unwrap().block.clone().unwrap()
}

fn offsets(block: &DeclaredBlock) -> Vec<usize> {
    flattened(block).into_iter().map(|(_, offset)| offset).collect()
}

#[test]
fn push_constants_scalar_layout_and_narrow_types_have_the_same_offsets() {
    for shader in both("features", HostOptions::new()) {
        let push = entry(&shader, "Push").unwrap();
        assert_eq!((push.kind, offsets(&push.block)), (BlockKind::PushConstant, vec![16, 36, 40]));
        assert_eq!(offsets(&bound(&shader, 0)), [0, 2, 4, 8, 16, 32, 40]);

        let mesh = block(&shader, "Mesh").unwrap();
        assert_eq!(offsets(&mesh)[..8], [0, 8, 12, 16, 24, 44, 48, 60]);
        assert_eq!(mesh.member("vertices").unwrap().spacing.strides, [32]);

        let node = entry(&shader, "Node").unwrap();
        assert_eq!((node.kind, offsets(&node.block)), (BlockKind::Storage, vec![0, 8]));
    }
}

#[test]
fn the_text_gives_the_lengths_that_its_module_does() {
    for shader in both("widths", HostOptions::new().specialize(1, 2).specialize(5, 10)) {
        let length = |binding| bound(&shader, binding).members[0].ty.lengths().next().flatten();
        assert_eq!([1, 2, 3, 4, 5, 6, 7, 9].map(length), [44, 5, 2, 3, 8, 20, 2, 6].map(Some));
    }
}

#[test]
fn the_text_gives_the_sizes_that_its_module_does() {
    for shader in both("pointers", HostOptions::new()) {
        let size = |name| block(&shader, name).unwrap().size;
        assert_eq!(["Tight", "Usual", "Wide", "Odd", "Single"].map(size), [4, 16, 64, 20, 16]);
    }
}
