//! Single cases that the generators do not make.

use ubo_core::ShaderBlocks;
use wesl::ManglerKind;

use crate::parts::VARIABLE;
use crate::tree::{Tree, offsets_in};

#[test]
fn linked_text_is_found_by_the_names_that_were_written() {
    let files = [
        ("my_lights.wesl", "struct Spot_Light { power: f32, color: vec3f }".into()),
        (
            "a.wesl",
            format!("struct Block {{ l: package::my_lights::Spot_Light, last: f32 }} {VARIABLE}"),
        ),
    ];
    let tree =
        Tree { files: files.map(|(path, text)| (path.into(), text)).into(), defines: vec![] };
    for mangler in [ManglerKind::Escape, ManglerKind::Hash] {
        let text = tree.linked(mangler).unwrap();
        assert!(!text.contains("struct Spot_Light {") && !text.contains("struct Spot_Light\n"));
        let blocks = ShaderBlocks::from_wgsl(&text).unwrap();
        assert_eq!(offsets_in(&blocks).ok(), tree.by_wesl(), "{text}");
        assert_eq!(blocks.get("Spot_Light").unwrap().size(), 32, "{text}");
        assert!(blocks.get("Spot").is_err());
    }
}
