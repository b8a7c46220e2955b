//! Runs a table of shaders and structs through the macros, and through `ShaderBlocks::check`.

mod paste;

use std::fs;
use std::path::{Path, PathBuf};

use ubo_core::{Error, ShaderBlocks, ShaderReader};

use crate::scratch;

pub struct Case {
    pub file: &'static str,
    /// The text. For a module of tests/shaders/spirv, the members' names to remove from it.
    pub shader: &'static str,
    /// Its first struct is the one that is checked.
    pub rust: &'static str,
    pub check: fn(&ShaderBlocks) -> Result<(), Error>,
    /// What both errors have to name, if the struct is wrong.
    pub refusal: Option<&'static str>,
    /// Whether there is one error, whose cure makes the struct right when it is pasted in.
    pub is_cured: bool,
}

/// Each shader is followed by the structs for it: each `right`, `wrong("words of the error")` or
/// `cured("words of the error")`.
macro_rules! cases {
    (@right) => { (None::<&str>, false) };
    (@wrong $words:literal) => { (Some($words), false) };
    (@cured $words:literal) => { (Some($words), true) };
    ($($file:literal, $shader:literal => $($verdict:ident $(($words:literal))? {
        $(#[$($attribute:tt)*])* struct $name:ident $($rest:tt)*
    })+;)+) => {
        [$($(Case {
            file: $file,
            shader: $shader,
            rust: stringify!($(#[$($attribute)*])* struct $name $($rest)*),
            check: |blocks| {
                $(#[$($attribute)*])* struct $name $($rest)*
                blocks.check::<$name>()
            },
            refusal: cases!(@$verdict $($words)?).0,
            is_cured: cases!(@$verdict $($words)?).1,
        },)+)+]
    };
}
pub(crate) use cases;

pub fn run(name: &str, cases: &[Case]) {
    assert!(cases.iter().all(|case| case.refusal != Some("")), "any error contains no words");

    let paths: Vec<_> =
        cases.iter().enumerate().map(|(at, it)| write_shader(name, at, it)).collect();
    let one_line = |case: &Case| case.rust.split_whitespace().collect::<Vec<_>>().join(" ");
    let sources: Vec<String> = cases.iter().map(one_line).collect();
    let errors = compile(name, &sources, &paths);
    let mut failures = Vec::new();
    let mut cured = vec![String::new(); cases.len()];
    for (index, case) in cases.iter().enumerate() {
        let blocks = ShaderReader::new().read(&paths[index]).unwrap();
        let later: Vec<_> = (case.check)(&blocks).err().iter().map(Error::to_string).collect();
        for (comparer, errors) in [("while compiling", &errors[index]), ("at run time", &later)] {
            let is_as_expected = match case.refusal {
                None => errors.is_empty(),
                Some(_) if case.is_cured && errors.len() != 1 => false,
                Some(words) => errors.iter().any(|error| error.contains(words)),
            };
            if !is_as_expected {
                failures
                    .push(format!("{comparer}, {}: {}\n{errors:#?}", case.file, sources[index]));
            }
        }
        if let (true, [error]) = (case.is_cured, &errors[index][..]) {
            cured[index] = paste::cure(&sources[index], error).unwrap_or_else(|| {
                failures.push(format!("no cure to paste into {}: {error}", sources[index]));
                String::new()
            });
        }
    }
    if cases.iter().any(|case| case.is_cured) {
        let again = compile(&format!("{name}-cured"), &cured, &paths);
        for (index, left) in again.iter().enumerate().filter(|(_, left)| !left.is_empty()) {
            failures.push(format!("{:?} gives {}\n{left:#?}", errors[index], cured[index]));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// The errors of each of `sources`, once its first struct names its shader.
fn compile(name: &str, sources: &[String], paths: &[PathBuf]) -> Vec<Vec<String>> {
    let lines = sources.iter().zip(paths).enumerate().map(|(index, (rust, path))| {
        let rust = rust.replacen("struct ", &format!("#[ubo(shader = {path:?})] struct "), 1);
        format!("pub mod m{index} {{ #![allow(unused)] use {{glam::*, ubo_core::*}}; {rust} }}\n")
    });
    let messages = scratch::check(name, &lines.collect::<String>(), &[]);
    let of_line = |line: usize| {
        let own = messages.iter().filter(move |it| it.starts_with(&format!("lib.rs:{line}:")));
        own.cloned().collect()
    };
    (1..=sources.len()).map(of_line).collect()
}

fn write_shader(table: &str, index: usize, case: &Case) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("tables/{table}/{index}"));
    let modules = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shaders/spirv");
    let bytes = match case.file.ends_with(".spv") {
        true => without_names(&fs::read(modules.join(case.file)).unwrap(), case.shader),
        false => case.shader.into(),
    };
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(case.file), bytes).unwrap();
    folder.join(case.file)
}

fn without_names(module: &[u8], names: &str) -> Vec<u8> {
    const OP_MEMBER_NAME: [u8; 2] = [6, 0];
    let (header, mut rest) = module.split_at(20);
    let mut kept = header.to_vec();
    while let [low, high, words, more_words, ..] = *rest {
        let instruction;
        (instruction, rest) =
            rest.split_at(4 * usize::from(u16::from_le_bytes([words, more_words])));
        let has_name = |name: &str| instruction[12..].starts_with(format!("{name}\0").as_bytes());
        if [low, high] != OP_MEMBER_NAME || !names.split_whitespace().any(has_name) {
            kept.extend(instruction);
        }
    }
    kept
}
