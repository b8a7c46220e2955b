//! `Audit` in packages of their own, under `cargo test`: the steps of docs/audit.md, and what takes
//! more than one crate or more than one build.

use std::fs;
use std::path::{Path, PathBuf};

use crate::scratch;

const PAGE: &str = include_str!("../../docs/audit.md");

fn empty_folder(name: &str) -> PathBuf {
    let folder = scratch::folder(name);
    let _ = fs::remove_dir_all(&folder);
    folder
}

/// The Cargo.toml of the package `name`, which has `rest` and the page's line for ubo-core.
fn manifest(name: &str, rest: &str) -> String {
    let line = PAGE.lines().find(|line| line.starts_with("ubo-core = ")).unwrap();
    // The page asks for two of the features that all packages here share.
    let features = r#"["audit", "wgsl"]"#;
    assert!(line.contains(features), "{line}");
    let line = line.replace("../ubo", &scratch::repository()).replace(features, scratch::FEATURES);
    format!("[package]\nname = '{name}'\nedition = '2024'\n{rest}\n{line}\n")
}

/// Whether the unit tests of `package` pass, and all that they print.
fn test(package: &Path) -> (bool, String) {
    let output = scratch::cargo(package, &["test", "--lib", "--", "--nocapture"]);
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// The language and the text of each block of code in `part` of the page.
fn code_blocks(part: &str) -> impl Iterator<Item = (&str, &str)> {
    part.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// A block of code that is a file starts with its path, in a comment.
fn as_file(code: &str) -> Option<(&str, &str)> {
    Some((code.strip_prefix("// ")?.lines().next()?, code))
}

#[test]
fn the_manual_shows_the_real_output_of_each_step() {
    let folder = empty_folder("audit_manual");
    let manifest = manifest("renderer", "[workspace]\n[dev-dependencies]");
    scratch::write(&folder, &[("Cargo.toml", &manifest), scratch::LOCK_FILE]);
    let mut verdicts = Vec::new();
    for (language, code) in code_blocks(PAGE.split_once("## Which struct").unwrap().0) {
        scratch::write(&folder, as_file(code).as_slice());
        if language == "text" {
            let (has_passed, output) = test(&folder);
            assert!(output.contains(code), "the page has\n{code}\nbut the test prints\n{output}");
            verdicts.push(has_passed);
        }
    }
    assert_eq!(verdicts, [false, true]);
}

/// tests/ui runs this case with trybuild.
#[test]
fn the_manuals_case_for_trybuild_is_one_of_ours() {
    let blocks: Vec<_> = code_blocks(PAGE).map(|(_, code)| code).collect();
    let [.., case, error] = blocks[..] else { panic!("the page ends with a case and its error") };
    assert_eq!(case, include_str!("../ui/matches/manual.rs"));
    let stderr = include_str!("../ui/matches/manual.stderr");
    assert!(stderr.contains(&error.trim_end().replace('\n', " ")), "{stderr}");
    assert!(blocks.contains(&include_str!("../ui/shader/sky.wgsl")));
}

#[test]
fn a_workspace_of_two_crates() {
    const ENGINE: &str = r#"#![forbid(unsafe_code)]
        #![deny(warnings)]
        #[derive(ubo_core::UniformBlock)]
        #[ubo(layout = "wgsl")]
        pub struct Clock { pub seconds: [f32; 4] }

        #[derive(ubo_core::GlslStruct)]
        pub struct NotUsedByThisGame { pub id: u32 }"#;
    const GAME: &str = r#"#![forbid(unsafe_code)]
        #![deny(warnings)]
        use engine as _;
        #[derive(ubo_core::MatchesShader)]
        #[ubo(shader = "a.wgsl", include_dirs("../lib"))]
        pub struct Fog { pub color: [f32; 4] }

        #[test]
        fn audit() -> Result<(), ubo_core::Error> {
            ubo_core::Audit::new().read("a.wgsl").run().map(|report| println!("{report}"))
        }"#;
    let shader = "#include \"fog.wgsl\"\nvar<uniform> fog: Fog;
        struct Clock { seconds: vec4f }  var<uniform> clock: Clock;";
    let folder = empty_folder("audit_workspace");
    let files = [
        ("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['engine', 'game']"),
        scratch::LOCK_FILE,
        ("engine/Cargo.toml", &manifest("engine", "[dependencies]")),
        ("engine/src/lib.rs", ENGINE),
        ("game/Cargo.toml", &manifest("game", "[dependencies]\nengine.path = '../engine'")),
        ("game/src/lib.rs", GAME),
        ("game/a.wgsl", shader),
        ("lib/fog.wgsl", "struct Fog { color: vec4f }"),
    ];
    scratch::write(&folder, &files);
    let assert_says = |should_pass: bool, parts: &[&str]| {
        let (has_passed, output) = test(&folder.join("game"));
        let says_all = parts.iter().all(|part| output.contains(part));
        assert!(has_passed == should_pass && says_all, "{parts:?}\n{output}");
    };
    let clock = "`Clock` at engine/src/lib.rs:5 matches the uniform block `Clock` at game/a.wgsl:3";
    assert_says(true, &[clock, "2 proved"]);

    // Cargo does not notice a new file that hides an include, so the old program runs again.
    scratch::write(&folder, &[("game/fog.wgsl", "struct Fog { color: vec4u }")]);
    assert_says(
        false,
        &["the audit found 1 mismatch", "game/src/lib.rs:6: `Fog`", "game/fog.wgsl:1"],
    );
    fs::remove_file(folder.join("game/fog.wgsl")).unwrap();

    let with_module = GAME.replace(".run()", ".read(\"b.spv\").run()");
    let with_orphan =
        with_module + "\n#[derive(ubo_core::MatchesShader)] pub struct Lost(pub u32);";
    scratch::write(&folder, &[("game/src/lib.rs", &with_orphan), ("game/b.spv", "")]);
    let summary = "1 problem with reading and 1 struct with no block";
    assert_says(false, &[summary, "game/b.spv: ", "the feature `spirv`", "`Lost` has no block"]);
}
