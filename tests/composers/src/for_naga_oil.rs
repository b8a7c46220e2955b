//! Trees with `#import`, `#if` and `#define`, in the forms that C has as well as naga_oil's own.

use fastrand::Rng;

use crate::parts::{FLAGS, NUMBERS, VARIABLE, defines, member, one_in, pick};
use crate::tree::Tree;

pub fn tree(rng: &mut Rng) -> Tree {
    let mut tree = Tree { defines: defines(rng), files: Vec::new() };
    // What `#import` calls each module so far. Module `i` declares `Type{i}x` and `LENGTH{i}x`.
    let mut modules: Vec<String> = Vec::new();
    for index in 0..rng.usize(0..3) {
        let path = format!("lib/file{index}.wgsl");
        let (name, header) = match rng.bool() {
            true => {
                (format!("engine::m{index}"), format!("#define_import_path engine::m{index}\n"))
            }
            false => (format!("\"{path}\""), String::new()),
        };
        let constant = format!("const LENGTH{index}x: u32 = {};\n", pick(rng, &["3u", "#{N}u"]));
        let body = file(rng, &modules, &format!("Type{index}x"));
        tree.files.push((path, header + &body + &constant));
        modules.push(name);
    }
    let body = file(rng, &modules, "Block");
    let alias = if one_in(rng, 12) {
        pick(rng, &["alias f32 = i32;", "alias vec2f = vec4f;", "alias u32 = vec2i;"])
    } else {
        ""
    };
    let (before, after) = (definitions(rng), definitions(rng));
    tree.files.push(("shader.wgsl".into(), format!("{before}{body}{alias}\n{after}{VARIABLE}")));
    tree
}

/// Imports from `modules`, and a struct called `name` that may use them.
fn file(rng: &mut Rng, modules: &[String], name: &str) -> String {
    let mut text = String::new();
    let mut types = vec!["vec#{N}<f32>".into(), "mat#{COUNT}x#{N}f".into()];
    let mut lengths = vec!["2".into(), "#{N}".into(), "#COUNT".into(), "#{COUNT}u".into()];
    for (index, module) in modules.iter().enumerate() {
        let (ty, length) = (format!("Type{index}x"), format!("LENGTH{index}x"));
        let (import, ty, length) = match rng.u32(..4) {
            0 => (format!("#import {module}::{{{ty}, {length}}}\n"), ty, length),
            1 => (
                format!("#import {module}::{ty} as Own{index}x\n"),
                format!("Own{index}x"),
                "2".into(),
            ),
            2 => (
                format!("#import {module} as short{index}\n"),
                format!("short{index}::{ty}"),
                format!("short{index}::{length}"),
            ),
            _ => (String::new(), format!("{module}::{ty}"), format!("{module}::{length}")),
        };
        text += &import;
        types.extend([ty.clone(), ty]);
        lengths.push(length);
    }
    let mut names =
        ('a'..='z').flat_map(|first| ('a'..='z').map(move |it| format!("m{first}{it}")));
    let mut line = |rng: &mut Rng| member(rng, &names.next().unwrap(), &types, &lengths) + "\n";
    let members = lines(rng, 2, &mut line);
    text + &format!("struct {name} {{\n{members}last: f32,\n}}\n")
}

fn definitions(rng: &mut Rng) -> String {
    let mut line = |rng: &mut Rng| match rng.u32(..8) {
        0..3 => format!("#define {}\n", pick(rng, &FLAGS)),
        3 => format!("#define {} false\n", pick(rng, &FLAGS)),
        4 => format!("#define {} {}\n", pick(rng, &NUMBERS), pick(rng, &["3u", "2 + 1", "(3)"])),
        5 => format!("#ifndef N\n#define N {}\n#endif\n", rng.u32(2..5)),
        _ => format!("#define {} {} // why\n", pick(rng, &NUMBERS), rng.u32(2..5)),
    };
    if one_in(rng, 5) { lines(rng, 1, &mut line) } else { String::new() }
}

/// A few lines, some of them under conditions that nest up to `depth`.
fn lines(rng: &mut Rng, depth: u32, line: &mut dyn FnMut(&mut Rng) -> String) -> String {
    let mut text = String::new();
    for _ in 0..rng.usize(1..3) {
        if depth == 0 || rng.bool() {
            text += &line(rng);
            continue;
        }
        text += &format!("#{}\n{}", condition(rng), lines(rng, depth - 1, line));
        if one_in(rng, 3) {
            let word = pick(rng, &["else ", "else ", "else ", "else ", " else  ", "el", "else"]);
            text += &format!("#{word}{}\n{}", condition(rng), lines(rng, 0, line));
        }
        if rng.bool() {
            text += &format!("#else\n{}", lines(rng, 0, line));
        }
        text += pick(rng, &["#endif\n", "  # endif // done\n"]);
    }
    text
}

/// What follows the `#`.
fn condition(rng: &mut Rng) -> String {
    let comparison = |rng: &mut Rng| {
        let operator = pick(rng, &["==", "!=", "<", ">=", " > "]);
        format!("{}{operator}{}", pick(rng, &NUMBERS), rng.u32(2..5))
    };
    let (flag, other) = (pick(rng, &FLAGS), pick(rng, &FLAGS));
    match rng.u32(..30) {
        0 => format!("ifdef {flag} || {other}"),
        1 => format!("ifdef {flag}||{other}"),
        2 => format!("ifndef {flag} && {other}"),
        3 => format!("if {} {} {}", comparison(rng), pick(rng, &["&&", "||"]), comparison(rng)),
        4 => format!("if {} + 1", comparison(rng)),
        5 => format!("if {}", pick(rng, &["B", "defined(A)", "0", "N == COUNT", "N == 2.5"])),
        6 => format!("if {flag} == {}", rng.bool()),
        7..14 => format!("if {}", comparison(rng)),
        14..20 => format!("ifndef {flag}"),
        _ => format!("ifdef {flag} // why"),
    }
}
