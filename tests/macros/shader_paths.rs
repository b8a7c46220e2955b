//! The paths that the macros take: variables, extensions, and what triggers a rebuild.

use crate::scratch::{self, build_with_cargo, check};

/// One line that checks `struct B { a: f32 }` against the shader of `options`.
fn block(options: &str) -> String {
    format!(
        "const _: () = {{ #[allow(dead_code)] #[derive(ubo_core::UniformBlock)] #[ubo({options})] \
         struct B {{ a: f32 }} }};\n"
    )
}

#[test]
fn a_path_may_start_with_a_variable_that_build_rs_sets() {
    let build = |folder: &str| {
        format!(
            r#"fn main() {{
                let file = std::env::var("OUT_DIR").unwrap() + "/made.frag";
                std::fs::write(file, "layout(std140) uniform B {{ float a; }};").unwrap();
                println!("cargo::rustc-env=SHADERS={folder}");
            }}"#
        )
    };
    let source =
        block(r#"shader = "$OUT_DIR/made.frag""#) + &block(r#"shader = "$SHADERS/a.frag""#);
    let right = ("right/a.frag", "layout(std140) uniform B { float a; };");
    let wrong = ("wrong/a.frag", "layout(std140) uniform B { int a; };");
    let with = |folder| {
        build_with_cargo("variables", &source, &[right, wrong, ("build.rs", &build(folder))])
    };
    assert_eq!(with("right"), [""; 0]);
    let messages = with("wrong");
    assert!(matches!(&messages[..], [it] if it.starts_with("lib.rs:2:")), "{messages:#?}");
}

#[test]
fn a_path_that_cannot_be_read_gives_one_error_with_its_cure() {
    let cases = [
        (r#"shader = "$OUT_DIR/a.frag""#, "build.rs"),
        (r#"shader = "$UBO_UNSET/a.frag""#, "`UBO_UNSET`, which is not set"),
        (r#"shader = "a.frag", include_dirs("$UBO_UNSET")"#, "`UBO_UNSET`, which is not set"),
        (r#"shader = "a.frag", prelude("gone.glsl")"#, "gone.glsl"),
        (r#"shader = "$CARGO_MANIFEST_DIR/gone.frag""#, "unreadable/gone.frag"),
        (r#"shader = "$CARGO_MANIFEST_DIR/gone.spv""#, "unreadable/gone.spv"),
        (r#"shader = "a.hlsl""#, "$OUT_DIR"),
        (r#"shader = "a.slang""#, "$OUT_DIR"),
    ];
    let source: String = cases.iter().map(|(options, _)| block(options)).collect();
    let messages =
        check("unreadable", &source, &[("a.frag", "layout(std140) uniform B { float a; };")]);
    assert_eq!(messages.len(), cases.len(), "{messages:#?}");
    for (line, (message, (_, words))) in (1..).zip(messages.iter().zip(cases)) {
        assert!(message.starts_with(&format!("lib.rs:{line}:")), "{message}");
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn an_edit_to_any_file_that_was_read_triggers_a_rebuild() {
    const VARIABLE: &str = "struct B { a: T } @group(0) @binding(0) var<uniform> b: B;";
    let (glsl, wgsl) = (["#define T float", "#define T int"], ["alias T = f32;", "alias T = i32;"]);
    // The options, and the file that gives the member its type, right and then wrong.
    let cases = [
        (r#"shader = "includes.frag", include_dirs("lib")"#, "lib/t.glsl", glsl),
        (r#"shader = "bare.frag", prelude("first.glsl")"#, "first.glsl", glsl),
        (r#"shader = "bare.wgsl", prelude("first.wgsl")"#, "first.wgsl", wgsl),
        (r#"shader = "a.wesl", packages(other = "other")"#, "other/types.wesl", wgsl),
    ];
    let shaders = [
        ("includes.frag", "#include \"t.glsl\"\nlayout(std140) uniform B { T a; };"),
        ("bare.frag", "layout(std140) uniform B { T a; };"),
        ("bare.wgsl", VARIABLE),
        ("a.wesl", &format!("import other::types::T; {VARIABLE}")),
    ];
    let source: String = cases.iter().map(|(options, ..)| block(options)).collect();
    let with_wrong = |wrong: Option<usize>| {
        let each = cases.iter().enumerate();
        let files = each.map(|(at, (_, file, texts))| (*file, texts[(wrong == Some(at)) as usize]));
        build_with_cargo("rebuilds", &source, &files.chain(shaders).collect::<Vec<_>>())
    };
    for index in 0..cases.len() {
        assert_eq!(with_wrong(None), [""; 0]);
        let (messages, line) = (with_wrong(Some(index)), format!("lib.rs:{}:", index + 1));
        assert!(matches!(&messages[..], [it] if it.starts_with(&line)), "{messages:#?}");
    }
}

#[test]
fn a_module_with_no_extension_takes_the_options_of_one() {
    let module = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("grade-module");
    std::fs::write(&module, include_bytes!("../shaders/spirv/grade.spv")).unwrap();
    let source = format!("ubo_core::include_blocks!({module:?}, compiled_from = \"glsl\");");
    assert_eq!(check("no_extension", &source, &[]), [""; 0]);
}

/// Both targets are older than the last build, so only the link has changed.
#[cfg(unix)]
#[test]
fn a_link_that_is_pointed_elsewhere_is_checked_again() {
    let files = [
        ("right/a.frag", "layout(std140) uniform B { float a; };"),
        ("wrong/a.frag", "layout(std140) uniform B { int a; };"),
    ];
    for (name, link, shader, target) in [
        ("file_link", "a.frag", "a.frag", "/a.frag"),
        ("folder_link", "shaders", "shaders/a.frag", ""),
    ] {
        let folder = scratch::folder(name);
        std::fs::create_dir_all(&folder).unwrap();
        let errors = ["right", "wrong"].map(|which| {
            _ = std::fs::remove_file(folder.join(link));
            std::os::unix::fs::symlink([which, target].concat(), folder.join(link)).unwrap();
            build_with_cargo(name, &block(&format!("shader = {shader:?}")), &files).len()
        });
        assert_eq!(errors, [0, 1], "{name}");
    }
}
