//! Each case shows one mistake. After changing a message, run with `TRYBUILD=overwrite`.
//! tests/macros/errors_on_build has the mistakes that `cargo check` cannot see.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The flags that trybuild compiles the cases with. It leaves out the last one when it first builds
/// their dependencies, so it would build those twice if the flags were not fixed from outside.
const RUSTC_FLAGS: [&str; 5] =
    ["--cfg", "trybuild", "--verbose", "--allow=dead_code", "--diagnostic-width=140"];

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

    // SAFETY: this is the program's only test, so no other thread reads the environment.
    unsafe {
        // The case from the manual finds its shader through this variable.
        std::env::set_var("SHADERS", &shaders);
        std::env::set_var("CARGO_ENCODED_RUSTFLAGS", RUSTC_FLAGS.join("\x1f"));
        std::env::set_var("CARGO_PROFILE_DEV_DEBUG", "false");
    }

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
    let cases = trybuild::TestCases::new();
    for folder in folders() {
        cases.compile_fail(root.join(folder).join("*.rs"));
    }
}

/// The two have as many errors, and each message of a macro or a constant is still there.
fn assert_same_mistakes(old: &str, new: &str) {
    let count = |log: &str| log.lines().filter(|line| line.starts_with("error")).count();
    let ours = ["error: ", "error[E0080]: evaluation panicked: "];
    let mut ours = old.lines().filter_map(|line| ours.iter().find_map(|it| line.strip_prefix(it)));
    assert!(count(old) == count(new) && ours.all(|it| new.contains(it)), "{old}\nis now\n\n{new}");
}
