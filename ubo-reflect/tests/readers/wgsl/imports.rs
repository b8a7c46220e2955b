//! Shaders that are kept in several files: WESL's `import`, naga_oil's `#import`, engines' own
//! includes, and preludes.

use ubo_reflect::FaultKind::{Invalid, NotFound};

use super::{host, read};
use crate::support::{FileTree, assert_error, block};

const LIGHT: &str = "struct Light { power: f32, color: vec3f }";
const LIGHT_LAYOUT: &str = "power@0 color@16 /32";

#[test]
fn wesl_imports_in_every_form() {
    for (imports, ty) in [
        ("import package::lib::light::Light;", "Light"),
        ("import package::lib::light::Light as Lamp;", "Lamp"),
        ("import package::lib::light;", "light::Light"),
        ("import package::lib as all;", "all::light::Light"),
        ("import package::{gone::X, lib::{gone, light::{Light as L, shine,},}};", "L"),
        ("import {package::lib::light::Light, gone::X};", "Light"),
        ("import package::lib::light::*;", "Light"),
        ("import super::super::lib::light::Light;", "Light"),
        ("import super::again::Light;", "Light"),
        ("import package::Root;", "Root"),
        ("@if(A) import package::lib::light::Light;", "Light"),
        ("@if(false) import gone::Light; @else import super::again::Light;", "Light"),
        ("", "package::lib::light::Light"),
    ] {
        let tree = FileTree::new(&[
            ("src/pass/a.wesl", &*format!("{imports} var<uniform> b: {ty}; const Other = 1;")),
            ("src/pass/again.wgsl", "public import package::lib::light::Light;"),
            ("src/package.wesl", "alias Root = package::lib::light::Light;"),
            ("src/lib/light.wesl", &format!("import package::pass::a::Other; {LIGHT}")),
        ]);
        let options = host().include_dir(tree.path("none")).include_dir(tree.path("src"));
        assert_eq!(tree.read(options).unwrap(), LIGHT_LAYOUT, "{imports}");
    }
}

#[test]
fn each_package_and_module_has_its_own_names() {
    let tree = FileTree::new(&[
        (
            "app/a.wesl",
            "struct B { a: engine::view::View, z: package::sizes::List } var<storage> b: B;",
        ),
        ("app/sizes.wesl", "const N = 1; alias List = array<f32, N>;"),
        ("engine/view.wesl", "import package::sizes::N;\nstruct View { x: array<f32, N> }"),
        ("engine/sizes.wesl", "import constants::COUNT; const N = COUNT;"),
    ]);
    let options = host().package("engine", tree.path("engine"));
    assert_eq!(tree.read(options.clone().define("COUNT", 3)).unwrap(), "a.x[0]@0 z[0]@12 /16");
    assert_error(tree.read(options), Invalid, &["`COUNT`", "engine/sizes.wesl:1"]);
    assert_error(tree.read(host()), Invalid, &["`engine::view`", "`ShaderReader::package`"]);
}

#[test]
fn naga_oil_finds_modules_by_their_import_paths() {
    for (imports, ty) in [
        ("#import engine::lights::Light", "Light"),
        ("#import engine::{\n  gone,\n  lights::{Light, shine}, // why\n}", "Light"),
        ("#import engine::lights as all", "all::Light"),
        ("#import engine::lights", "lights::Light"),
        ("#import engine::lights", "Light"),
        ("#import engine::lights shine, Light", "Light"),
        ("#import \"deep/lamps.wgsl\"::Light;", "Light"),
        ("#import deep/lamps.wgsl as lamps", "lamps::Light"),
        ("#import deep::lamps::Light", "Light"),
        ("", "engine::lights::Light"),
    ] {
        let members = "power: f32,\n#ifdef COLOR\ncolor: vec3f\n#endif\n";
        let tree = FileTree::new(&[
            ("a.wgsl", &*format!("{imports}\n#define COLOR\nvar<uniform> b: {ty};")),
            (
                "lib/deep/lamps.wgsl",
                &format!("#define_import_path engine::lights\nstruct Light {{{members}}}"),
            ),
            ("lib/lights.wgsl", "// #define_import_path engine::lights\nstruct Light { no: u32 }"),
        ]);
        assert_eq!(
            tree.read(host().include_dir(tree.path("lib"))).unwrap(),
            LIGHT_LAYOUT,
            "{imports}"
        );
        assert_error(tree.read(host()), Invalid, &["`ShaderReader::include_dir`"]);
    }
}

#[test]
fn two_modules_of_one_path_are_not_guessed_between() {
    let tree = FileTree::new(&[
        ("a.wgsl", "#import constants::N\nvar<storage> b: array<f32, N>;"),
        ("lib/low/n.wgsl", "#define_import_path constants\nconst N = 1;"),
        ("lib/high/n.wgsl", "#define_import_path constants\nconst N = 2;"),
    ]);
    let all = tree.path("lib");
    assert_error(tree.read(host().include_dir(&all)), Invalid, &["low/n.wgsl", "high/n.wgsl"]);
    let options = host().include_dir(tree.path("lib/high")).include_dir(all);
    assert_eq!(tree.read(options).unwrap(), "b[0]@0 /8");
}

#[test]
fn an_engines_own_includes_are_text() {
    for directive in [
        "#import light",
        "#import <./shared/light.wgsl>",
        "#include \"light.wgsl\" // the sun",
        "  # include <light>",
        "#import light\n#import <./shared/both.wgsl>",
    ] {
        let tree = FileTree::new(&[
            ("a.wgsl", &*format!("{directive}\nvar<uniform> b: Light;")),
            ("shared/light.wgsl", &format!("#import <../types.wgsl>\n{LIGHT}")),
            ("shared/both.wgsl", "#import <./light.wgsl>"),
            ("types.wgsl", "var<uniform> frame: u32;"),
        ]);
        let options = host().include_dir(tree.path("shared"));
        assert_eq!(options.read(&tree.shader).unwrap().blocks.len(), 2, "{directive}");
        assert_eq!(tree.read(options).unwrap(), LIGHT_LAYOUT, "{directive}");
    }
}

#[test]
fn a_file_of_members_serves_each_struct_that_includes_it() {
    let structure = |name, file| format!("struct {name} {{\n#include \"{file}\"\nz: f32 }}\n");
    let shader = |file| structure("A", "head") + &structure("B", file) + "var<uniform> b: B;";
    let tree = |file| FileTree::new(&[("a.wgsl", &*shader(file)), ("head.wgsl", "a: vec2f,")]);
    assert_eq!(tree("head").read(host()).unwrap(), "a@0 z@8 /16");
    assert_error(tree("gone").read(host()), Invalid, &["\"gone\"", "a.wgsl:5"]);
}

#[test]
fn a_missing_file_is_reported_with_the_path_that_was_tried() {
    let tree = |path: &str| {
        let shader = format!("#import \"{path}\"\nvar<uniform> b: T;");
        FileTree::new(&[("shaders/a.wgsl", &*shader), ("shaders/t.wgsl", "struct T { x: f32 }")])
    };
    assert_error(tree("shaders/t.wgsl").read(host()), Invalid, &["shaders/shaders/t.wgsl`"]);
    assert_eq!(tree("t.wgsl").read(host()).unwrap(), "x@0 /4");
}

#[test]
fn a_prelude_comes_before_the_shader_and_serves_its_modules() {
    let tree = FileTree::new(&[
        ("a.wgsl", "var<storage> b: package::types::List;"),
        ("types.wgsl", "alias List = array<f32, N>;"),
        ("common.wgsl", "const N = 3;"),
    ]);
    assert_eq!(tree.read(host().prelude(tree.path("common.wgsl"))).unwrap(), "b[0]@0 /12");
    assert_error(tree.read(host()), Invalid, &["`N`", "`ShaderReader::prelude`"]);
    assert_error(tree.read(host().prelude("gone.wgsl")), Invalid, &["gone.wgsl"]);
}

#[test]
fn a_variable_that_is_imported_by_name_is_found() {
    let tree = FileTree::new(&[
        ("a.wesl", "import package::bindings::{a, b, open, shine}; fn f() { shine(b, open); }"),
        (
            "bindings.wesl",
            &format!(
                "{LIGHT} var<uniform> a: Light; var<uniform> b: Light;
            var<uniform> open: Gone;"
            ),
        ),
    ]);
    assert_eq!(tree.read(host()).unwrap(), LIGHT_LAYOUT);
    assert_error(block(&host().read(&tree.shader).unwrap(), "open"), Invalid, &["`Gone`"]);
    let other = FileTree::new(&[("a.wesl", "import package::bindings; var<uniform> a: f32;")]);
    assert_error(other.read(host()), NotFound, &["name that module's file"]);
}

#[test]
fn imports_that_a_doubt_chooses_between_have_to_agree() {
    let tree = |other| {
        let shader =
            "@if(A) import super::x::Light; @else import super::y::Light; var<uniform> b: Light;";
        FileTree::new(&[("a.wesl", shader), ("x.wesl", LIGHT), ("y.wesl", other)])
    };
    assert_eq!(tree(LIGHT).read(host()).unwrap(), LIGHT_LAYOUT);
    assert_error(tree("struct Light { power: f32 }").read(host()), Invalid, &["`A`"]);
}

#[test]
fn a_cycle_or_a_missing_file_is_an_error_that_names_its_line() {
    for (shader, other, phrases) in [
        ("import super::x::T;", "import super::a::T;", &["cycle", "a.wgsl:1"][..]),
        ("struct T { s: super::x::S }", "struct S { t: super::a::T }", &["cycle"]),
        ("#include \"x\"", "\n#include \"a\"", &["cycle", "x.wgsl:2"]),
        ("import package::gone::T;", "", &["`package::gone`", "a.wgsl:1", "include_dir"]),
        ("import super::x::T;", "fn T() {}", &["x.wgsl", "`T`"]),
        ("#import <./gone.wgsl>", "", &["`T`", "./gone.wgsl", "a.wgsl:1", "include_dir"]),
        ("import super::x::T;", "\n\nstruct T { on: bool }", &["`on`", "x.wgsl:3"]),
    ] {
        let shader = format!("{shader}\nvar<uniform> b: T;");
        let tree = FileTree::new(&[("a.wgsl", &*shader), ("x.wgsl", other)]);
        assert_error(tree.read(host()), Invalid, phrases);
    }
}

#[test]
fn a_text_opens_no_file_unless_an_option_names_a_folder() {
    let tree = FileTree::new(&[("light.wgsl", LIGHT)]);
    let text = "#import light\nvar<uniform> b: Light;";
    assert!(block(&host().include_dir(&tree.root).read_wgsl(text).unwrap(), "b").is_ok());
    assert_error(read(text), Invalid, &["`ShaderReader::include_dir`"]);
}
