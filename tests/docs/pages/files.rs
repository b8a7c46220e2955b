//! What a page shows is what gets compiled: its Rust, and the shaders that its Rust names.

use std::collections::BTreeMap;
use std::fs;

use crate::page::{Page, in_repository};

const TUTORIAL: &str = "docs/tutorial.md";

#[test]
fn the_tutorial_shows_the_whole_example() {
    // A file comes in several blocks. Only the first has the path, and the others go on from there.
    let page = Page::read(TUTORIAL);
    let mut shown = BTreeMap::<&str, Vec<&str>>::new();
    let mut path = "";
    for block in page.blocks.iter().filter(|block| ["rust", "glsl"].contains(&&*block.language)) {
        path = block.file_path().unwrap_or(path);
        shown.entry(path).or_default().push(&block.code);
    }
    assert_eq!(shown.len(), 4, "two shaders, the renderer and main.rs");

    for (path, blocks) in shown {
        let example = path.replace("src/", "examples/opengl/tutorial/");
        let example = fs::read_to_string(in_repository(example)).unwrap();
        assert_eq!(without_header(&blocks.join("\n")), as_in_a_new_crate(&example), "{path}");
    }
}

/// Leaves out the comment that opens a file, which the page and the example word differently.
fn without_header(file: &str) -> String {
    let is_header = |line: &&str| line.starts_with("// src/") || line.starts_with("//!");
    let lines: Vec<_> = file.lines().skip_while(is_header).collect();
    lines.join("\n").trim().into()
}

/// The reader's crate has the files in src/, picture.rs among them, and has no tests.
fn as_in_a_new_crate(example: &str) -> String {
    without_header(example.split("/// This needs no GPU.").next().unwrap())
        .replace("\"tutorial/", "\"src/")
        .replace("#[path = \"../../support/picture.rs\"]\n", "")
}

#[test]
fn the_shaders_on_a_page_are_those_that_its_code_reads() {
    // tests/macros/audit.rs builds a package from the files that audit.md shows.
    let is_checked_elsewhere = |page: &Page| [TUTORIAL, "docs/audit.md"].contains(&&*page.path);
    for page in Page::all().iter().filter(|page| !is_checked_elsewhere(page)) {
        for block in &page.blocks {
            if let Some(path) = block.file_path() {
                let file = fs::read_to_string(in_repository("tests/docs").join(path));
                assert_eq!(file.ok().as_ref(), Some(&block.code), "{path} in {}", page.path);
            }
        }
    }
}

#[test]
fn every_block_of_rust_is_compiled() {
    let compiled_elsewhere = [TUTORIAL, "docs/adopting.md", "ubo-core/README.md"];
    for page in Page::all() {
        for block in page.blocks.iter().filter(|block| block.language.starts_with("rust")) {
            let is_doctest = include_str!("../lib.rs").contains(&format!("../../{}", page.path));
            assert!(is_doctest || compiled_elsewhere.contains(&&*page.path), "{}", page.path);
            assert!(!block.language.contains("ignore"), "{}", page.path);
        }
    }
}
