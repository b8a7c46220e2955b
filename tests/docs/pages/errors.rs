//! Each wrong example gives the error that its page shows after it.
//!
//! A wrong example is fenced as `rs`, which is highlighted as Rust but which rustdoc does not run.
//! A `compile_fail` doctest would cost a run of the compiler each, and would pass for any error,
//! such as a missing shader. Here all of them go into one crate, which is checked once.
//!
//! An example finds its shader in tests/docs/shaders or in the tutorial, or brings it along in a
//! first line of the form `// sky.wgsl: struct Sky { ... }`. Two such shaders that differ need
//! different names.

use std::fs;
use std::ops::RangeInclusive;

use crate::page::{Page, in_repository};
use crate::scratch;

const CRATE: &str = "manual";

struct WrongExample<'a> {
    page: &'a str,
    /// The example's lines in the crate's lib.rs.
    lines: RangeInclusive<usize>,
    /// The page's text for the error, on one line. It may leave out the message's end.
    error: String,
}

#[test]
fn the_errors_in_the_manual_are_the_real_ones() {
    let pages = Page::all();
    let mut source = String::from("#![allow(dead_code)]\n");
    let (mut shaders, mut examples) = (Vec::new(), Vec::new());
    // The one wrong example of audit.md is a case of tests/ui.
    for page in pages.iter().filter(|page| page.path != "docs/audit.md") {
        for (index, block) in page.blocks.iter().enumerate().filter(|it| it.1.language == "rs") {
            let error = &page.blocks[index + 1];
            assert_eq!(error.language, "text", "{} has no error for\n{}", page.path, block.code);
            shaders.extend(shader_in_first_line(&block.code));

            let first_line = source.lines().count() + 1;
            source += &format!("mod example_{first_line} {{\n{}}}\n", block.code);
            examples.push(WrongExample {
                page: &page.path,
                lines: first_line..=source.lines().count(),
                error: error.code.trim_end().replace('\n', " "),
            });
        }
    }
    copy_shaders("tests/docs/shaders", "shaders");
    copy_shaders("examples/opengl/tutorial", "src");

    let messages = scratch::check(CRATE, &source, &shaders);
    let mut failures = String::new();
    for WrongExample { page, lines, error } in &examples {
        let own: Vec<_> = messages.iter().filter(|it| lines.contains(&line_of(it))).collect();
        if !matches!(own[..], [message] if message.contains(error)) {
            failures += &format!("{page} shows\n    {error}\nbut the compiler says {own:#?}\n\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
    assert!(messages.len() == examples.len() && !examples.is_empty(), "{messages:#?}");
}

/// The name and the text of the shader, if `code` starts like `// sky.wgsl: struct Sky { ... }`.
fn shader_in_first_line(code: &str) -> Option<(&str, &str)> {
    let (name, text) = code.lines().next()?.strip_prefix("// ")?.split_once(": ")?;
    (!name.contains(' ')).then_some((name, text))
}

/// Copies the shaders of a folder of the repository into a folder of the crate.
fn copy_shaders(from: &str, to: &str) {
    let to = scratch::folder(CRATE).join(to);
    fs::create_dir_all(&to).unwrap();
    for entry in fs::read_dir(in_repository(from)).unwrap().map(Result::unwrap) {
        if entry.path().extension().is_none_or(|extension| extension != "rs") {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// The line of a message that starts like `lib.rs:12:5: error`, or 0 if it is about another file.
fn line_of(message: &str) -> usize {
    let line = message.strip_prefix("lib.rs:").and_then(|rest| rest.split(':').next());
    line.map_or(0, |line| line.parse().unwrap())
}
