//! Each case shows one mistake. After changing a message, run with `TRYBUILD=overwrite`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The one folder whose mistakes show only under `cargo build`.
const NEEDS_BUILD: &str = "build";

/// The version of Rust whose wording the `.stderr` files have.
const WORDED_BY: &str = "rustc 1.95.";

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let folder = folder.to_owned();
    let names = fs::read_dir(Path::new(".").join(&folder)).unwrap();
    names.map(move |entry| folder.join(entry.unwrap().file_name()))
}

fn folders() -> impl Iterator<Item = PathBuf> {
    entries(Path::new("")).filter(|folder| folder.is_dir() && !folder.ends_with("src"))
}

#[test]
fn each_mistake_is_one_error_that_names_the_cure() {
    // Shader paths start at Cargo.toml, which for these cases is the one that trybuild writes.
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../tests/trybuild");
    let shaders = project.join(env!("CARGO_PKG_NAME")).join("shaders");
    fs::create_dir_all(&shaders).unwrap();
    for file in entries(Path::new("shader")) {
        if file.extension().is_some_and(|extension| extension != "rs" && extension != "stderr") {
            fs::copy(&file, shaders.join(file.file_name().unwrap())).unwrap();
        }
    }
    fs::copy("../shaders/spirv/forms.hlsl.spv", shaders.join("hlsl.spv")).unwrap();

    // The case from docs/audit.md finds its shader through this variable.
    // SAFETY: this is the program's only test, so no other thread reads the environment.
    unsafe { std::env::set_var("SHADERS", &shaders) };

    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let version = Command::new(rustc).arg("--version").output().unwrap().stdout;
    if version.starts_with(WORDED_BY.as_bytes()) {
        return compile(Path::new(""));
    }

    // Another compiler has other words around ours. So trybuild rewrites a copy of the cases.
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reworded");
    let _ = fs::remove_dir_all(&copy);
    for file in folders().flat_map(|folder| entries(&folder)) {
        fs::create_dir_all(copy.join(file.parent().unwrap())).unwrap();
        fs::copy(&file, copy.join(&file)).unwrap();
    }
    // SAFETY: this is the program's only test, so no other thread reads the environment.
    unsafe { std::env::set_var("TRYBUILD", "overwrite") };
    compile(&copy);
    for file in folders().flat_map(|folder| entries(&folder)) {
        if file.extension().is_some_and(|extension| extension == "stderr") {
            let [old, new] = [&file, &copy.join(&file)].map(|it| fs::read_to_string(it).unwrap());
            assert_same_mistakes(&old, &new);
        }
    }
}

/// `root` has the folders of cases.
fn compile(root: &Path) {
    // With no `pass` case, trybuild runs `cargo check`. The cases run when it is dropped.
    let on_check = trybuild::TestCases::new();
    for folder in folders().filter(|folder| !folder.ends_with(NEEDS_BUILD)) {
        on_check.compile_fail(root.join(folder).join("*.rs"));
    }
    drop(on_check);

    let on_build = trybuild::TestCases::new();
    for file in entries(&root.join(NEEDS_BUILD)) {
        match file.file_name().unwrap().to_str().unwrap() {
            name if name.ends_with(".stderr") => {}
            name if name.starts_with("pass") => on_build.pass(file),
            _ => on_build.compile_fail(file),
        }
    }
}

/// The two have as many errors, and each message of a macro or a constant is still there.
fn assert_same_mistakes(old: &str, new: &str) {
    let count = |log: &str| log.lines().filter(|line| line.starts_with("error")).count();
    let ours = ["error: ", "error[E0080]: evaluation panicked: "];
    let mut ours = old.lines().filter_map(|line| ours.iter().find_map(|it| line.strip_prefix(it)));
    assert!(count(old) == count(new) && ours.all(|it| new.contains(it)), "{old}\nis now\n\n{new}");
}
