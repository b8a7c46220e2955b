//! Text that the composers of WGSL read differently: naga_oil, WESL's linkers, and an engine's own
//! preprocessor that follows C. Where their layouts differ, the reader has to refuse the block
//! until an option says which one is meant. The expected layouts are those of the real composers,
//! which the repository's tests/composers runs.

use ubo_reflect::FaultKind::{Disputed, Invalid};

use super::{host, read, read_file, shader};
use crate::support::{FileTree, HostOptions, assert_error, block, entry};

/// What the error says where naga_oil and a C preprocessor would give different layouts.
const DISPUTED: [&str; 2] = ["naga_oil", "`ShaderReader::c_preprocessor`"];

fn with_members(members: &str) -> String {
    format!("struct B {{\n{members}\nz: f32 }}\nvar<storage> b: B;\nvar<storage> other: f32;\n")
}

#[test]
fn a_block_that_naga_oil_reads_otherwise_needs_the_option() {
    let array = with_members("a: array<f32, #{N}>,");
    let if_c = with_members("#ifdef C\na: f32,\n#endif");
    let branches =
        |second: &str| with_members(&format!("#ifdef C\nc: f32,\n{second}\na: f32,\n#endif"));
    let (with, without) = ("a@0 z@4 /8", "z@0 /4");
    // The text, its layout in C, and what naga_oil does.
    for (text, in_c, quirk) in [
        (format!("#ifndef N\n#define N 4\n#endif\n{array}"), "a[0]@0 z@8 /12", "last `#define`"),
        (format!("#ifdef D\n#define C\n#endif\n{if_c}"), without, "last `#define`"),
        (format!("{if_c}#define C"), without, "last `#define`"),
        (with_members("#if A == 1 && B == 1\na: f32,\n#endif"), without, "first term"),
        (with_members("#if A == 1 + 1\na: f32,\n#endif"), without, "first term"),
        (with_members("#ifdef C || A\na: f32,\n#endif"), with, "first term"),
        (with_members("#ifdef A||C\na: f32,\n#endif"), with, "first term"),
        (branches("#elif A == 1"), with, "`#elif`"),
        (branches("#elseifdef D"), without, "plain `#else`"),
        (branches("#else if B"), without, "plain `#else`"),
    ] {
        let options =
            host().define("A", 1).define("B", 0).define("N", 2).undefine("C").undefine("D");
        assert_error(read_file(&text, options.clone()), Disputed, &DISPUTED);
        assert_error(read_file(&text, options.clone()), Disputed, &[quirk, "a.wgsl:"]);
        assert!(block(&options.read_wgsl(&text).unwrap(), "other").is_ok(), "{text}");
        assert_eq!(read_file(&text, options.clone().c_preprocessor()).unwrap(), in_c, "{text}");
        let including =
            FileTree::new(&[("a.wgsl", format!("#include \"x\"\n{text}")), ("x", "".into())]);
        assert_eq!(including.read(options).unwrap(), in_c, "{text}");
    }
}

#[test]
fn a_line_that_changes_no_block_or_that_naga_oil_refuses_is_read_as_c() {
    for (text, layout) in [
        (with_members("#if A == 0 && B == 1\na: f32,\n#endif"), "z@0 /4"),
        (with_members("#if B == 1\nb: f32,\n#else if A == 1\na: f32,\n#endif"), "a@0 z@4 /8"),
        (format!("#define N 2\n{}", with_members("a: array<f32, #N>,")), "a[0]@0 z@8 /12"),
        (format!("#define N 2u\n{}", with_members("a: array<f32, #N>,")), "a[0]@0 z@8 /12"),
        (with_members("#if B\nb: f32,\n#elif A\na: f32,\n#endif"), "a@0 z@4 /8"),
        (with_members("#if A == 1\na: f32,\n#elif A == 1\nb: f32,\n#endif"), "a@0 z@4 /8"),
    ] {
        let options = host().define("A", 1).define("B", 0);
        assert_eq!(read_file(&text, options).unwrap(), layout, "{text}");
    }
}

#[test]
fn a_binding_that_the_composer_decides_is_unknown() {
    let text = "#ifndef N\n#define N 4\n#endif\n@group(1) @binding(#{N}) var<storage> b: f32;";
    let binding =
        |options: HostOptions| entry(&options.read_wgsl(text).unwrap(), "b").unwrap().binding;
    let hosts = [host(), host().define("N", 2), host().define("N", 2).c_preprocessor()];
    assert_eq!(hosts.map(binding), [Some(4), None, Some(2)]);
}

#[test]
fn naga_oil_drops_the_attributes_of_an_imported_struct() {
    let tree = |import: &str, header: &str, members: &str| {
        let shader = format!("{import}\nstruct B {{ s: S, @size(8) z: f32 }} var<storage> b: B;");
        let module = format!("{header}\nstruct S {{ {members} }}");
        FileTree::new(&[("a.wgsl", shader), ("lib.wgsl", module)])
    };
    let (sized, path) = ("@size(16) a: f32, x: f32", "#define_import_path engine");
    let as_written = "s.a@0 s.x@16 z@20 /28";
    for (import, header) in [
        ("#import engine::S", path),
        ("alias S = engine::S;", path),
        ("#import \"lib.wgsl\"::S", ""),
        ("alias S = \"lib.wgsl\"::S;", ""),
    ] {
        for members in [sized, "a: f32, @align(16) x: f32", "@align(32) a: vec4f, x: vec4f"] {
            let outcome = tree(import, header, members).read(host());
            assert_error(outcome, Disputed, &["drops `@size`", "lib.wgsl:2", "padding"]);
        }
        assert_eq!(tree(import, header, sized).read(host().c_preprocessor()).unwrap(), as_written);
        let idle = tree(import, header, "@size(4) a: f32, @align(8) x: vec2f");
        assert_eq!(idle.read(host()).unwrap(), "s.a@0 s.x@8 z@16 /24");
    }
    for import in ["import package::lib::S;", "#include \"lib.wgsl\"", "#import lib"] {
        assert_eq!(tree(import, "", sized).read(host()).unwrap(), as_written, "{import}");
    }
    // A module is read alone to check the structs that others import from it.
    let alone = format!("{path}\nstruct S {{ {sized} }} var<storage> b: S;");
    assert_error(read(&alone), Disputed, &DISPUTED);
}

#[test]
fn the_shaders_own_declaration_of_a_type_reaches_into_its_modules() {
    let tree = |import| {
        let shader = format!("{import}\nalias f16 = f32; var<storage> b: L;");
        FileTree::new(&[("a.wgsl", &*shader), ("lib.wgsl", "struct L { a: f16, c: f16 }")])
    };
    assert_eq!(tree("import package::lib::L;").read(host()).unwrap(), "a@0 c@4 /8");
    assert_error(tree("#import \"lib.wgsl\"::L").read(host()), Disputed, &["`f16`", "a.wgsl:2"]);
}

#[test]
fn a_flag_is_true_or_false_and_no_type() {
    let text = with_members("@if(f16) c: vec4<f16>,");
    for on in ["1", "true"] {
        assert_eq!(read_file(&text, host().define("f16", on)).unwrap(), "c@0 z@8 /16");
    }
    assert_eq!(read_file(&text, host().define("f16", false)).unwrap(), "z@0 /4");
    for zero in ["0", "0u"] {
        let outcome = read_file(&text, host().define("f16", zero));
        assert_error(outcome, Invalid, &["`f16`", "Bevy", "`true` or `false`"]);
    }
    let moot = with_members("@if(false && N) c: f32,");
    assert_eq!(read_file(&moot, host().define("N", 0)).unwrap(), "z@0 /4");
}

#[test]
fn super_at_the_top_of_a_package_is_its_package_file() {
    let shader = "var<storage> b: array<f32, super::N>;";
    let tree = |path| {
        FileTree::new(&[
            (path, shader),
            ("shaders.wesl", "const N = 1;"),
            ("shaders/package.wesl", "const N = 2;"),
            ("shaders/sky.wesl", "const N = 3;"),
            ("shaders/sky/package.wesl", "const N = 4;"),
        ])
    };
    let (top, inner) = (tree("shaders/a.wesl"), tree("shaders/sky/a.wesl"));
    for options in [host(), host().include_dir(top.path("shaders"))] {
        assert_eq!(top.read(options).unwrap(), "b[0]@0 /8");
    }
    assert_eq!(inner.read(host().include_dir(inner.path("shaders/."))).unwrap(), "b[0]@0 /12");
}

#[test]
fn a_member_that_is_switched_off_uses_nothing() {
    let text =
        "struct Inner { @if(false) outer: B, @if(false) list: array<Inner, (1 << 2)>, x: f32 }
        struct B { inner: Inner } var<storage> b: B;";
    assert_eq!(read(text).unwrap(), "inner.x@0 /4");
    assert_eq!(block(&shader(text).unwrap(), "Inner").unwrap().size, 4);
    assert_error(read(&text.replacen("false", "true", 1)), Invalid, &["back to itself"]);
}
