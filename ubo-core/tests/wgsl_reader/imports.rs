//! Shaders that are kept in several files.

use ubo_core::ErrorKind::*;
use ubo_core::*;

use crate::Tree;
use crate::common::assert_error;

const LIGHT: &str = "struct Light { power: f32, color: vec3f }";
const READ: &str = "power@0 color@16 /32";

fn new() -> ShaderReader {
    ShaderReader::new()
}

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
        let tree = Tree::new(&[
            ("src/pass/a.wesl", &*format!("{imports} var<uniform> b: {ty}; const Other = 1;")),
            ("src/pass/again.wgsl", "public import package::lib::light::Light;"),
            ("src/package.wesl", "alias Root = package::lib::light::Light;"),
            ("src/lib/light.wesl", &format!("import package::pass::a::Other; {LIGHT}")),
        ]);
        let reader = new().include_dir(tree.path("none")).include_dir(tree.path("src"));
        assert_eq!(tree.read(reader).unwrap(), READ, "{imports}");
    }
}

#[test]
fn each_package_and_module_has_its_own_names() {
    let tree = Tree::new(&[
        (
            "app/a.wesl",
            "struct B { a: engine::view::View, z: package::sizes::List } var<storage> b: B;",
        ),
        ("app/sizes.wesl", "const N = 1; alias List = array<f32, N>;"),
        ("engine/view.wesl", "import package::sizes::N;\nstruct View { x: array<f32, N> }"),
        ("engine/sizes.wesl", "import constants::COUNT; const N = COUNT;"),
    ]);
    let reader = new().package("engine", tree.path("engine"));
    assert_eq!(tree.read(reader.clone().define("COUNT", 3)).unwrap(), "a.x[0]@0 z[0]@12 /16");
    assert_error(tree.read(reader), InvalidSource, &["`COUNT`", "engine/sizes.wesl:1"]);
    assert_error(tree.read(new()), InvalidSource, &["`engine::view`", "`ShaderReader::package`"]);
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
        let tree = Tree::new(&[
            ("a.wgsl", &*format!("{imports}\n#define COLOR\nvar<uniform> b: {ty};")),
            (
                "lib/deep/lamps.wgsl",
                &format!("#define_import_path engine::lights\nstruct Light {{{members}}}"),
            ),
            ("lib/lights.wgsl", "// #define_import_path engine::lights\nstruct Light { no: u32 }"),
        ]);
        assert_eq!(tree.read(new().include_dir(tree.path("lib"))).unwrap(), READ, "{imports}");
        assert_error(tree.read(new()), InvalidSource, &["`ShaderReader::include_dir`"]);
    }
}

#[test]
fn two_modules_of_one_path_are_not_guessed_between() {
    let tree = Tree::new(&[
        ("a.wgsl", "#import constants::N\nvar<storage> b: array<f32, N>;"),
        ("lib/low/n.wgsl", "#define_import_path constants\nconst N = 1;"),
        ("lib/high/n.wgsl", "#define_import_path constants\nconst N = 2;"),
    ]);
    let all = tree.path("lib");
    assert_error(tree.read(new().include_dir(&all)), InvalidSource, &["low/n.wgsl", "high/n.wgsl"]);
    let reader = new().include_dir(tree.path("lib/high")).include_dir(all);
    assert_eq!(tree.read(reader).unwrap(), "b[0]@0 /8");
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
        let tree = Tree::new(&[
            ("a.wgsl", &*format!("{directive}\nvar<uniform> b: Light;")),
            ("shared/light.wgsl", &format!("#import <../types.wgsl>\n{LIGHT}")),
            ("shared/both.wgsl", "#import <./light.wgsl>"),
            ("types.wgsl", "var<uniform> frame: u32;"),
        ]);
        let reader = new().include_dir(tree.path("shared"));
        assert_eq!(reader.read(&tree.shader).unwrap().iter().len(), 2, "{directive}");
        assert_eq!(tree.read(reader).unwrap(), READ, "{directive}");
    }
}

#[test]
fn a_file_of_members_serves_each_struct_that_includes_it() {
    let structure = |name, file| format!("struct {name} {{\n#include \"{file}\"\nz: f32 }}\n");
    let shader = |file| structure("A", "head") + &structure("B", file) + "var<uniform> b: B;";
    let tree = |file| Tree::new(&[("a.wgsl", &*shader(file)), ("head.wgsl", "a: vec2f,")]);
    assert_eq!(tree("head").read(new()).unwrap(), "a@0 z@8 /16");
    assert_error(tree("gone").read(new()), InvalidSource, &["\"gone\"", "a.wgsl:5"]);
}

#[test]
fn a_prelude_comes_before_the_shader_and_serves_its_modules() {
    let tree = Tree::new(&[
        ("a.wgsl", "var<storage> b: package::types::List;"),
        ("types.wgsl", "alias List = array<f32, N>;"),
        ("common.wgsl", "const N = 3;"),
    ]);
    assert_eq!(tree.read(new().prelude(tree.path("common.wgsl"))).unwrap(), "b[0]@0 /12");
    assert_error(tree.read(new()), InvalidSource, &["`N`", "`ShaderReader::prelude`"]);
    assert_error(tree.read(new().prelude("gone.wgsl")), InvalidSource, &["gone.wgsl"]);
}

#[test]
fn a_variable_that_is_imported_by_name_is_found() {
    let tree = Tree::new(&[
        ("a.wesl", "import package::bindings::{a, b, open, shine}; fn f() { shine(b, open); }"),
        (
            "bindings.wesl",
            &format!(
                "{LIGHT} var<uniform> a: Light; var<uniform> b: Light;
            var<uniform> open: Gone;"
            ),
        ),
    ]);
    assert_eq!(tree.read(new()).unwrap(), READ);
    assert_error(new().read(&tree.shader).unwrap().get("open"), InvalidSource, &["`Gone`"]);
    let other = Tree::new(&[("a.wesl", "import package::bindings; var<uniform> a: f32;")]);
    assert_error(other.read(new()), BlockNotFound, &["name that module's file"]);
}

#[test]
fn imports_that_a_doubt_chooses_between_have_to_agree() {
    let tree = |other| {
        let shader =
            "@if(A) import super::x::Light; @else import super::y::Light; var<uniform> b: Light;";
        Tree::new(&[("a.wesl", shader), ("x.wesl", LIGHT), ("y.wesl", other)])
    };
    assert_eq!(tree(LIGHT).read(new()).unwrap(), READ);
    assert_error(tree("struct Light { power: f32 }").read(new()), InvalidSource, &["`A`"]);
}

#[test]
fn a_cycle_or_a_missing_file_is_an_error_that_names_its_place() {
    for (shader, other, parts) in [
        ("import super::x::T;", "import super::a::T;", &["cycle", "a.wgsl:1"][..]),
        ("struct T { s: super::x::S }", "struct S { t: super::a::T }", &["cycle"]),
        ("#include \"x\"", "\n#include \"a\"", &["cycle", "x.wgsl:2"]),
        ("import package::gone::T;", "", &["`package::gone`", "a.wgsl:1", "include_dir"]),
        ("import super::x::T;", "fn T() {}", &["x.wgsl", "`T`"]),
        ("#import <./gone.wgsl>", "", &["`T`", "./gone.wgsl", "a.wgsl:1", "include_dir"]),
        ("import super::x::T;", "\n\nstruct T { on: bool }", &["`on`", "x.wgsl:3"]),
    ] {
        let shader = format!("{shader}\nvar<uniform> b: T;");
        let tree = Tree::new(&[("a.wgsl", &*shader), ("x.wgsl", other)]);
        assert_error(tree.read(new()), InvalidSource, parts);
    }
}

#[test]
fn a_text_opens_no_file_unless_an_option_names_a_folder() {
    let tree = Tree::new(&[("light.wgsl", LIGHT)]);
    let text = "#import light\nvar<uniform> b: Light;";
    assert!(new().include_dir(&tree.root).read_wgsl(text).unwrap().get("b").is_ok());
    assert_error(crate::read(text), InvalidSource, &["`ShaderReader::include_dir`"]);
}
