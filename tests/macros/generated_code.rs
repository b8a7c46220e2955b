//! What the macros write, as the compiler sees it: lints, warnings, limits, and changed structs.

use crate::scratch::{self, check};

#[test]
fn the_output_passes_any_lint_level() {
    let source = r#"
        #![deny(deprecated, warnings)]
        #![forbid(dead_code, unsafe_code, non_snake_case, non_camel_case_types, unused)]
        #![forbid(private_interfaces)]
        use ubo_core::*;

        #[derive(AsGlsl, Clone)]
        pub enum Mode { New, #[deprecated] Old }

        #[deprecated]
        #[derive(GlslStruct)]
        pub struct Old { pub x: f32 }

        #[derive(UniformBlock)]
        struct Private {
            #[deprecated] old: f32,
            #[ubo(array)] taps: [f32; 2],
            mode: Mode,
            #[allow(deprecated)] inner: Old,
        }

        #[derive(Clone, GlslStruct)]
        struct Hidden { x: f32 }

        #[derive(StorageBlock)]
        pub struct Public { #[ubo(via = Hidden, with = |&x| Hidden { x })] pub x: f32 }

        pub fn size() -> usize {
            Layout::<Private>::fixed().offset_of(field!(Private, taps[1])).unwrap_or(0)
        }

        #[forbid(deprecated)]
        mod unused { ubo_core::include_blocks!("a.frag", derive(Default)); }
    "#;
    let shader =
        "struct lower_case { int a; }; layout(std140) uniform camera { lower_case s; int a__b; };";
    assert_eq!(check("lints", source, &[("a.frag", shader)]), [""; 0]);
}

/// Packing any of these by the struct's description would read the wrong memory.
#[test]
fn a_struct_that_a_later_macro_has_changed_is_refused() {
    let changed = [
        "union B { a: f32, b: [f32; 4] }",
        "struct B { a: f32, b: Box<[f32; 4]> }",
        "struct B { a: f32, b: [f32; 4], more: String }",
        "#[repr(packed)] struct B { a: f32, b: [f32; 4] }",
    ];
    let line = |(index, new)| {
        format!(
            "mod m{index} {{ #[derive(ubo_core::UniformBlock)] #[tricks::replace({new})] \
             struct B {{ a: f32, b: [f32; 4] }} }}\n"
        )
    };
    let unchanged = "struct B { a: f32, b: [f32; 4] }";
    let source: String = changed.into_iter().chain([unchanged]).enumerate().map(line).collect();
    let messages = check("changed", &source, &[]);
    let is_refused = |line| {
        messages.iter().any(|message| {
            message.starts_with(&format!("lib.rs:{line}:")) && message.contains("error")
        })
    };
    assert_eq!([1, 2, 3, 4, 5].map(is_refused), [true, true, true, true, false], "{messages:#?}");
}

#[test]
fn a_doubtful_file_gives_each_macro_one_error_and_an_engines_file_none() {
    let files = |folder: &str| {
        let all = std::fs::read_dir(format!("{}/../shaders/{folder}", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
        all.map(|file| file.unwrap().path()).filter(|path| path.is_file()).collect::<Vec<_>>()
    };
    let (doubtful, engines) = (files("doubtful"), files("engines"));
    assert_eq!((doubtful.len(), engines.len()), (2, 9));
    let lines = doubtful.iter().chain(&engines).enumerate().map(|(index, path)| {
        format!(
            "pub mod m{index} {{ ubo_core::include_blocks!({path:?});
             #[derive(ubo_core::UniformBlock)] #[ubo(name = \"Scene\", shader = {path:?})] \
             pub struct ByHand {{ view: [[f32; 4]; 4], eye: [f32; 3], exposure: f32, gamma: f32, \
             lights: [crate::Light; 4], #[ubo(array)] weights: [f32; 3], flags: u32 }} }}\n"
        )
    });
    let light =
        "#[derive(ubo_core::GlslStruct)] pub struct Light { position: [f32; 3], radius: f32 }";
    let mut messages = check("doubts", &(lines.collect::<String>() + light), &[]);
    messages.sort();
    assert_eq!(messages.len(), 4, "{messages:#?}");
    for (message, line) in messages.iter().zip(1..) {
        assert!(
            message.starts_with(&format!("lib.rs:{line}:")) && message.contains("error"),
            "{message}"
        );
        assert!(message.contains("`Scene` depends on") && message.contains(".frag:1"), "{message}");
    }
}

#[test]
fn a_block_with_more_members_than_rust_can_derive_for_is_refused() {
    let members: String = (0..6000).map(|index| format!("float m{index};\n")).collect();
    let shader = format!("layout(std140) uniform B {{ {members} }};");
    let messages = check("wide", "ubo_core::include_blocks!(\"a.frag\");", &[("a.frag", &shader)]);
    let part = "6000 members of its own, past the limit of 5300";
    assert!(matches!(&messages[..], [message] if message.contains(part)), "{messages:?}");
}

#[test]
fn a_shader_whose_reader_is_off_names_the_feature() {
    let source =
        r#"#[derive(ubo_core::UniformBlock)] #[ubo(shader = "a.spv")] struct B { x: f32 }"#;
    let source = format!("#[allow(dead_code)] {source}");
    let messages = scratch::build_with_cargo("no_reader", &source, &[("a.spv", "")]);
    assert!(matches!(&messages[..], [message] if message.contains("`spirv`")), "{messages:?}");
}

#[test]
fn a_pointers_block_with_no_constant_layout_names_its_stride() {
    let shaders = concat!(env!("CARGO_MANIFEST_DIR"), "/../shaders");
    let line = |file: &str, block: &str| {
        format!(
            "pub mod {block} {{ ubo_core::include_blocks!(\"{shaders}/{file}\", only({block})); \
             pub const STRIDE: usize = <{block} as ubo_core::Block>::FIXED_STRIDE; }}\n"
        )
    };
    let source = [
        "#![allow(non_snake_case)]\n".into(),
        line("program/pointers.comp", "Count"),
        line("spirv/pointers.spv", "Wide"),
        line("program/pointers.comp", "Weight"),
    ];
    let messages = check("strides", &source.concat(), &[]);
    assert_eq!(messages.len(), 2, "{messages:#?}");
    for (message, stride) in
        messages.iter().zip(["`Count` a stride of 16", "`Wide` a stride of 64"])
    {
        assert!(message.contains(stride) && !message.contains("bind_layout"), "{message}");
    }
}
