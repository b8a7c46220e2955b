//! Each case in tests/ui shows one mistake. After changing a message, run with `TRYBUILD=overwrite`.

use std::fs;
use std::path::{Path, PathBuf};

/// The one folder whose mistakes show only under `cargo build`.
const NEEDS_BUILD: &str = "build";

fn entries(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

#[test]
fn each_mistake_is_one_error_that_names_the_cure() {
    // Shader paths start at Cargo.toml, which for these cases is the one that trybuild writes.
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../tests/trybuild");
    let shaders = project.join(env!("CARGO_PKG_NAME")).join("shaders");
    fs::create_dir_all(&shaders).unwrap();
    for file in entries("tests/ui/shader") {
        if file.extension().is_some_and(|extension| extension == "glsl") {
            fs::copy(&file, shaders.join(file.file_name().unwrap())).unwrap();
        }
    }

    // With no `pass` case, trybuild runs `cargo check`. The cases run when it is dropped.
    let on_check = trybuild::TestCases::new();
    for folder in entries("tests/ui").filter(|folder| !folder.ends_with(NEEDS_BUILD)) {
        on_check.compile_fail(folder.join("*.rs"));
    }
    drop(on_check);

    let on_build = trybuild::TestCases::new();
    for file in entries(&format!("tests/ui/{NEEDS_BUILD}")) {
        match file.file_name().unwrap().to_str().unwrap() {
            name if name.ends_with(".stderr") => {}
            name if name.starts_with("pass") => on_build.pass(file),
            _ => on_build.compile_fail(file),
        }
    }
}
