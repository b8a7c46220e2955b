//! GLSL that cannot be read gives an error that names the cause and its line. The reader never
//! guesses.

use super::reading::{assert_refused, file, read, shader, worded};

#[test]
fn each_bad_file_names_its_cause() {
    let cases: [(&str, &[&str]); 7] = [
        (
            "missing-include",
            &["\"lib/absent.glsl\"", "bad/lib/absent.glsl` or `more/lib/absent.glsl`"],
        ),
        ("length-from-host", &["`MAX_LIGHTS`", "defines(...)", ".frag:11"]),
        ("include-cycle", &["include-cycle.frag -> ../tests/shaders/bad/include-cycle.frag"]),
        ("cut-short", &["block `Scene`", ".frag:6", "never closes"]),
        ("open-if", &["`#ifndef GUARD`", ".frag:2", "never ends"]),
        ("unknown-type", &["`Light`", ".frag:7"]),
        ("block-switched-off", &["`Scene`", "`#ifdef USE_BLOCKS`", "false", "defines(...)"]),
    ];
    for (name, parts) in cases {
        assert_refused(file(&format!("bad/{name}.frag"), "Scene", "more"), parts);
    }
}

#[test]
fn nothing_is_guessed() {
    let cases: [(&str, &[&str]); 14] = [
        ("layout(std140, frobnicate) uniform B { int x; };", &["`frobnicate`", "defines"]),
        ("LAYOUT uniform B { float x; };", &["`LAYOUT`", "defines"]),
        ("layout(PACKING) uniform;\nuniform B { float x; };", &["`PACKING`", "a.frag:1"]),
        ("uniform B { HIGHP float x; };", &["`HIGHP`", "defines"]),
        ("const int N = int(sin(2.5)); uniform B { float x[N]; };", &["`sin(...)`", "defines"]),
        ("uniform B { float x[1 - 1]; };", &["is 0"]),
        ("uniform B { float x[]; };", &["no length"]),
        ("uniform B { float x float y; };", &["`float x float y;`"]),
        ("uniform B { float x; int x; };", &["twice"]),
        ("#define HOST 3\nuniform B { float x[HOST]; };", &["`HOST`", "#ifndef HOST"]),
        ("#define F(a, a) a\nuniform B { float x[F(1)]; };", &["a.frag:1", "`a` twice", "rename"]),
        ("#error need MODE\nuniform B { float x; };", &["need MODE"]),
        ("/* open\nuniform B { float x; };", &["a.frag:1", "never ends"]),
        ("u\0n\0i\0f\0o\0r\0m\0", &["UTF-16", "UTF-8"]),
    ];
    for (source, parts) in cases {
        assert_refused(read(source), parts);
    }
}

#[test]
fn the_hint_for_a_switched_off_block_names_a_block() {
    let header = "#ifdef __cplusplus\nnamespace app { struct A { int a; }; }\n#endif\n";
    let empty = |source: &str| worded(shader(&[("a", source)]).unwrap().no_blocks_fault());
    assert!(empty(header).contains("declares no block"));
    assert!(
        empty(&format!("{header}#ifdef ON\nuniform Z {{ int z; }};\n#endif"))
            .starts_with("`Z` is under `#ifdef ON`")
    );
}
