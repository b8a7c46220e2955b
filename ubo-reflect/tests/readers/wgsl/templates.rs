//! Text that the host, the program that compiles the shader, puts into it: `{{NAME}}`, `${NAME}`,
//! and naga_oil's `#{NAME}`.

use ubo_reflect::Cures;
use ubo_reflect::FaultKind::Invalid;

use super::{host, read, read_file};
use crate::support::{FileTree, assert_error};

#[test]
fn a_template_among_members_is_the_defines_text() {
    for template in ["{{EXTRA}}", "{{ EXTRA }}", "${EXTRA}"] {
        for before in ["", "@if(false) off: f32,"] {
            let text = format!("struct B {{ {before} {template} z: f32 }} var<storage> b: B;");
            let read = |options| read_file(&text, options);
            assert_eq!(read(host().define("EXTRA", "glow: f32,")).unwrap(), "glow@0 z@4 /8");
            assert_eq!(read(host().undefine("EXTRA")).unwrap(), "z@0 /4");
            let cures = ["`EXTRA`", "`ShaderReader::define`", "`ShaderReader::undefine`"];
            assert_error(read(host()), Invalid, &cures);
            assert_error(super::read(&text), Invalid, &cures);
        }
    }
    let hidden = "struct B { @if(false) {{EXTRA}} y: f32, z: f32 } var<storage> b: B;";
    assert_error(read(hidden), Invalid, &["`EXTRA`"]);
}

#[test]
fn a_template_may_stand_anywhere() {
    let options = host().define("N", "1 + 2").define("R", 3).define("KIND", "storage");
    let options =
        options.define("ALL", "var<storage> b: vec2f;").define("FILE", "lib").undefine("NONE");
    for (text, layout) in [
        ("var<storage> b: array<f32, {{N}} * 2>;", "b[0]@0 /20"),
        ("var<{{KIND}}> b: vec{{R}}<f32>;", "b@0 /12"),
        ("struct B {{{NONE}} a${R}: f32 } var<storage> b: B;", "a3@0 /4"),
        ("{{ALL}} {{UNKNOWN}} fn f() { {{CODE}} }", "b@0 /8"),
        ("#include \"{{FILE}}\"\nvar<storage> b: T;", "b[0]@0 /12"),
    ] {
        let tree = FileTree::new(&[("a.wgsl", text), ("lib.wgsl", "alias T = array<f32, ${R}>;")]);
        assert_eq!(tree.read(options.clone()).unwrap(), layout, "{text}");
    }
}

#[test]
fn a_value_of_several_lines_moves_no_later_line() {
    let text = "struct B {\n{{EXTRA}}\nz: bool }\nvar<storage> b: B;";
    let options = host().define("EXTRA", "a: f32, // first\r\nc: f32,\n");
    assert_error(read_file(text, options.clone()), Invalid, &["`z`", "a.wgsl:3"]);
    assert_eq!(read_file(&text.replace("bool", "u32"), options).unwrap(), "a@0 c@4 z@8 /12");
}

#[test]
fn filled_templates_count_against_the_size_limit() {
    let text = "{{LONG}}".repeat(100_000);
    assert_error(host().define("LONG", " ".repeat(1 << 20)).read_wgsl(&text), Invalid, &["4 MiB"]);
}

#[test]
fn a_value_of_naga_oils_may_be_a_part_of_a_name() {
    let text = "struct B { a#N: vec#{N}<f32>, m: mat#{C}x#{N}f } var<storage> b: B;";
    let layout = "a3@0 m@16 /48";
    assert_eq!(read_file(text, host().define("N", 3).define("C", 2)).unwrap(), layout);
    assert_eq!(read_file(&format!("#define N 3\n#define C 2\n{text}"), host()).unwrap(), layout);
    assert_error(read_file(text, host().define("N", 3)), Invalid, &["`C`", "the host gives"]);
    let fault = read_file("var<storage> b: array<f32, #{N}>;", host()).unwrap_err();
    let error = fault.worded(Cures::LIBRARY).to_string();
    assert!(error.contains("`ShaderReader::define`") && !error.contains("undefine"), "{error}");
}

#[test]
fn the_name_of_a_rust_constant_is_no_value() {
    for text in [
        "var<storage> b: array<f32, LAMPS>;",
        "var<storage> b: array<f32, #{LAMPS}>;",
        "var<storage> b: array<f32, {{LAMPS}}>;",
        "var<storage> b: array<f32, constants::LAMPS>;",
        "struct B { @if(LAMPS) a: f32, z: f32 } var<storage> b: B;",
        "struct B {\n#if LAMPS > 1\na: f32,\n#endif\nz: f32 } var<storage> b: B;",
    ] {
        for value in ["LAMPS", "MAX_LAMPS"] {
            let outcome = read_file(text, host().define("LAMPS", value));
            assert_error(outcome, Invalid, &[value, "shader text"]);
        }
    }
    let own = "const MOST = 3; var<storage> b: array<f32, LAMPS>;";
    assert_eq!(read_file(own, host().define("LAMPS", "MOST")).unwrap(), "b[0]@0 /12");
    assert_error(read_file(own, host().define("LAMPS", "crate::N")), Invalid, &["shader text"]);
}
