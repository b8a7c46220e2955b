//! Each case shows one mistake. After changing a message, run with `TRYBUILD=overwrite`.

use std::fs;
use std::path::{Path, PathBuf};

/// The one folder whose mistakes show only under `cargo build`.
const NEEDS_BUILD: &str = "build";

fn entries(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let folder = PathBuf::from(folder.trim_start_matches('.'));
    fs::read_dir(Path::new(".").join(&folder))
        .unwrap()
        .map(move |entry| folder.join(entry.unwrap().file_name()))
}

#[test]
fn each_mistake_is_one_error_that_names_the_cure() {
    // Shader paths start at Cargo.toml, which for these cases is the one that trybuild writes.
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../tests/trybuild");
    let shaders = project.join(env!("CARGO_PKG_NAME")).join("shaders");
    fs::create_dir_all(&shaders).unwrap();
    for file in entries("shader") {
        if file.extension().is_some_and(|extension| extension != "rs" && extension != "stderr") {
            fs::copy(&file, shaders.join(file.file_name().unwrap())).unwrap();
        }
    }

    fs::copy("../shaders/spirv/forms.hlsl.spv", shaders.join("hlsl.spv")).unwrap();

    // With no `pass` case, trybuild runs `cargo check`. The cases run when it is dropped.
    let on_check = trybuild::TestCases::new();
    for folder in entries(".").filter(|folder| {
        folder.is_dir() && !folder.ends_with(NEEDS_BUILD) && !folder.ends_with("src")
    }) {
        on_check.compile_fail(folder.join("*.rs"));
    }
    drop(on_check);

    let on_build = trybuild::TestCases::new();
    for file in entries(NEEDS_BUILD) {
        match file.file_name().unwrap().to_str().unwrap() {
            name if name.ends_with(".stderr") => {}
            name if name.starts_with("pass") => on_build.pass(file),
            _ => on_build.compile_fail(file),
        }
    }
}
