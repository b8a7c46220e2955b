//! Trees with WESL's `import` and `@if`, and with declarations that shadow WGSL's own names.

use fastrand::Rng;

use crate::parts::{FLAGS, NUMBERS, VARIABLE, defines, member, one_in, pick};
use crate::tree::{Define, Tree};

/// Each module's file, and its path in the package. `lib` is both a module and a folder.
const MODULES: [(&str, &[&str]); 4] = [
    ("package.wesl", &[]),
    ("lib.wesl", &["lib"]),
    ("lib/deep.wgsl", &["lib", "deep"]),
    ("other.wesl", &["other"]),
];

pub fn tree(rng: &mut Rng) -> Tree {
    let mut tree = Tree { defines: defines(rng), files: Vec::new() };
    // A flag may have the name of a type, and a number may be asked about as a flag.
    tree.defines.push(("f32", Some(Define::Flag(rng.bool()))));
    tree.defines.push(("CASCADES", Some(Define::Number(rng.u32(..3)))));
    // The linker reads neither of these, though each declares what a module near it does.
    for (decoy, index) in [("../shaders.wesl", 0), ("lib/package.wesl", 1)] {
        let text = format!("struct Type{index} {{ decoy: mat4x4f }} const LENGTH{index} = 9;");
        tree.files.extend(rng.bool().then(|| (decoy.into(), text)));
    }
    let count = rng.usize(0..=MODULES.len());
    for (index, (path, own)) in MODULES.iter().enumerate().take(count) {
        let body = file(rng, own, index, &format!("Type{index}"));
        let length = pick(rng, &["3", "constants::N"]);
        let constant = match rng.bool() {
            true => format!("const LENGTH{index} = {length};"),
            false => format!(
                "@if({}) const LENGTH{index} = 5; @else const LENGTH{index} = {length};",
                condition(rng)
            ),
        };
        tree.files.push((path.to_string(), body + &constant));
    }
    let (path, own) =
        pick(rng, &[("shader.wesl", &["shader"][..]), ("lib/shader.wesl", &["lib", "shader"])]);
    tree.files.push((path.into(), file(rng, own, count, "Block") + VARIABLE));
    tree
}

/// The module at `own`: imports from the first `count` of `MODULES`, and a struct called `name`.
fn file(rng: &mut Rng, own: &[&str], count: usize, name: &str) -> String {
    let (mut imports, mut aliases) = (String::new(), String::new());
    let (mut types, mut lengths) = (Vec::new(), vec!["2".into(), "constants::COUNT".into()]);
    for (index, (_, theirs)) in MODULES.iter().enumerate().take(count) {
        let module = path_to(rng, own, theirs);
        let (ty, length) = (format!("Type{index}"), format!("LENGTH{index}"));
        let (import, ty, length) = match rng.u32(..4) {
            0 => (format!("import {module}::{{{ty}, {length}}};\n"), ty, length),
            1 => (
                format!("import {module}::{ty} as Own{index};\n"),
                format!("Own{index}"),
                "2".into(),
            ),
            2 => {
                aliases += &format!("alias Alias{index} = {module}::{ty};\n");
                (String::new(), format!("Alias{index}"), "2".into())
            }
            _ => (String::new(), format!("{module}::{ty}"), format!("{module}::{length}")),
        };
        imports += &import;
        types.push(ty);
        lengths.push(length);
    }
    if one_in(rng, 4) {
        let shadows = [
            "alias vec2f = vec4<i32>;",
            "alias u32 = i32;",
            "struct vec3f { x: i32 }",
            "alias mat3x3f = i32;",
        ];
        let condition =
            if rng.bool() { format!("@if({}) ", condition(rng)) } else { String::new() };
        aliases += &format!("{condition}{}\n", pick(rng, &shadows));
    }
    let mut members = String::new();
    for index in 0..rng.usize(1..4) {
        let chain = match rng.u32(..5) {
            0 => vec![format!("@if({}) ", condition(rng))],
            1 => vec![
                format!("@if({}) ", condition(rng)),
                format!("@elif({}) ", condition(rng)),
                "@else ".into(),
            ],
            _ => vec![String::new()],
        };
        for (branch, attribute) in chain.iter().enumerate() {
            let member = member(rng, &format!("m{index}_{branch}"), &types, &lengths);
            members += &format!("{attribute}{member}\n");
        }
    }
    if one_in(rng, 8) {
        members += &format!("@if(false) itself: array<{name}, 2>,\n");
    }
    format!("{imports}{aliases}struct {name} {{\n{members}last: f32,\n}}\n")
}

/// The path from the module `own` to `theirs`, from the package's top or by way of `super`.
fn path_to(rng: &mut Rng, own: &[&str], theirs: &[&str]) -> String {
    let shared = own.iter().zip(theirs).take_while(|(a, b)| a == b).count();
    match shared < own.len() && rng.bool() {
        true => [&vec!["super"; own.len() - shared], &theirs[shared..]].concat().join("::"),
        false => [&["package"], theirs].concat().join("::"),
    }
}

fn condition(rng: &mut Rng) -> String {
    let flag = |rng: &mut Rng| match rng.u32(..12) {
        0 => "CASCADES",
        1 => "f32",
        2 => pick(rng, &NUMBERS),
        _ => pick(rng, &FLAGS),
    };
    match rng.u32(..5) {
        0 => format!("!{}", flag(rng)),
        1 => format!("{} && !{}", flag(rng), flag(rng)),
        2 => format!("({} || {})", flag(rng), flag(rng)),
        _ => flag(rng).into(),
    }
}
