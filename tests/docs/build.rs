//! Copies the documentation of ubo-derive's macros into a page, so that lib.rs can run its
//! examples.

use std::{env, fs};

const MACROS: &str = "../../ubo-derive/src/lib.rs";

fn main() {
    println!("cargo::rerun-if-changed={MACROS}");
    let source = fs::read_to_string(MACROS).unwrap();
    let comments = source.lines().filter_map(|line| line.strip_prefix("///"));
    let page: Vec<_> = comments.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
    assert!(page.contains(&"```"), "{MACROS} has no example");
    fs::write(env::var("OUT_DIR").unwrap() + "/macros.md", page.join("\n")).unwrap();
}
