//! The shape of the source that docs/design.md describes.

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use imports::{Module, cycles, imports};

const CRATES: [&str; 4] = ["ubo-layout", "ubo-reflect", "ubo-derive", "ubo-core"];

/// The modules of ubo-core. Each imports only those of the rows above its own.
const LAYERS: &[&[&str]] = &[
    &["describe", "error"],
    &["pack"],
    &["check"],
    &["schema"],
    &["dynamic"],
    &["layout"],
    &["shaders"],
    &["gl"],
    &["derives"],
    &["audit", "buffers", "emit"],
];

/// The code of each module of `package`.
fn sources(package: &str) -> BTreeMap<Module, String> {
    let root = Path::new("../..").join(package).join("src");
    let mut pending = vec![root.clone()];
    let mut sources = BTreeMap::new();
    while let Some(path) = pending.pop() {
        if let Ok(entries) = fs::read_dir(&path) {
            pending.extend(entries.map(|entry| entry.unwrap().path()));
            continue;
        }
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let relative = path.strip_prefix(&root).unwrap().with_extension("");
        let names = relative.iter().map(|name| name.to_str().unwrap().to_owned());
        let module = names.filter(|name| name != "mod" && name != "lib").collect();
        sources.insert(module, fs::read_to_string(path).unwrap());
    }
    sources
}

#[test]
fn the_modules_of_ubo_core_import_one_way() {
    let row = |name: &String| LAYERS.iter().position(|layer| layer.contains(&&**name)).expect(name);
    for (module, imported) in imports(&sources("ubo-core")) {
        let Some(own) = module.first() else { continue };
        for other in imported.iter().filter_map(|other| other.first()) {
            assert!(other == own || row(other) < row(own), "{module:?} imports `{other}`");
        }
    }
}

#[test]
fn no_files_import_one_another() {
    let rings = CRATES.map(|package| cycles(imports(&sources(package))));
    assert!(rings.iter().all(Vec::is_empty), "in {CRATES:?}: {rings:#?}");
}

#[test]
fn a_cycle_is_seen_however_its_imports_are_written() {
    let has_cycle = |code: &str| {
        let files = [
            ("", "pub use a::A;"),
            ("a", "use crate::b::B; pub struct A;"),
            ("b", "pub(crate) use {inner::B, other::C};"),
            ("b/inner", code),
            ("b/other", "pub struct C;"),
        ];
        let module = |path: &str| path.split_terminator('/').map(String::from).collect();
        !cycles(imports(&files.map(|(path, code)| (module(path), code.into())).into())).is_empty()
    };
    for code in [
        "use crate::a::A;",
        "use crate::{b::C, a::{self, A as Other}};",
        "use super::{\n    C,\n    super::A,\n};",
        "fn f() -> crate::A {}",
    ] {
        assert!(has_cycle(code), "{code}");
    }
    assert!(!has_cycle("use super::C; // use crate::a::A;\nuse std::a::A;"));
}

#[test]
fn a_types_name_means_one_thing_in_all_crates() {
    let mut homes: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for package in CRATES {
        for (module, code) in sources(package) {
            for name in code.lines().filter_map(declared_type) {
                let home = format!("{package}/{}", module.join("/"));
                homes.entry(name.into()).or_default().insert(home);
            }
        }
    }
    assert!(homes.contains_key("UniformBuffer") && homes.contains_key("Result"));
    homes.retain(|_, files| files.len() > 1);
    assert!(homes.is_empty(), "{homes:#?}");
}

/// The name of the struct, enum, trait or alias that `line` declares.
fn declared_type(line: &str) -> Option<&str> {
    let is_modifier =
        |word: &&str| word.starts_with("pub") || word.ends_with(')') || *word == "unsafe";
    let mut words = line.split_whitespace().skip_while(is_modifier);
    match words.next()? {
        "struct" | "enum" | "union" | "trait" => {}
        // One that is indented is a trait's associated type, which every impl repeats.
        "type" if !line.starts_with(' ') => {}
        _ => return None,
    }
    let name = words.next()?.split(|letter: char| !letter.is_alphanumeric()).next()?;
    name.starts_with(char::is_uppercase).then_some(name)
}

#[test]
fn each_file_opens_by_saying_what_it_does() {
    for package in CRATES {
        for (module, code) in sources(package) {
            let has_header = code.starts_with("//! ") || code.starts_with("#![doc");
            assert!(has_header, "{package}: {module:?}");
        }
    }
}

#[test]
fn only_the_kernel_and_gl_calls_are_unsafe() {
    let forbids = |code: &String| code.contains("#![forbid(unsafe_code)]");
    for package in &CRATES[..3] {
        assert!(forbids(&sources(package)[&vec![]]), "{package}");
    }
    let core = sources("ubo-core");
    for module in ["error", "describe", "check", "schema", "dynamic", "shaders", "audit", "emit"] {
        assert!(forbids(&core[&vec![module.into()]]), "{module}");
    }
    // The buffers only pass GL's promise on, so they have no use for raw memory.
    let marks =
        ["* const", "* mut", "& raw const", "& raw mut", "ptr ::", "transmute", "from_raw_parts"];
    let more_marks = ["assume_init", "_unchecked", "set_len", "__ubo_visit"];
    for (module, code) in core.iter().filter(|(module, _)| module.starts_with(&["buffers".into()]))
    {
        let code = imports::tokens(code).join(" ");
        let touches_memory = marks.iter().chain(&more_marks).any(|mark| code.contains(mark));
        assert_eq!(touches_memory, module.ends_with(&["lend".into()]), "{module:?}");
    }
}
