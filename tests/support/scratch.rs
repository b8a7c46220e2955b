//! Compiles generated programs, for tests that count warnings or make their cases from a table.
//!
//! [`check`] and [`build`] call rustc, and the program can use each dependency of the test's own
//! package. They are quick. [`cargo`] is for tests of what only cargo does, such as rebuilds. It
//! first has to build ubo again, so all of those tests ask for the same features.

#![allow(dead_code, reason = "each package that includes this file uses a part of it")]

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

const LIBRARY_FLAGS: &[&str] = &own_compiler::library_flags!();

/// The features of ubo-core for a package that goes through [`cargo`]. `spirv` is left off, so that
/// a test can see what happens without a language's feature.
pub const FEATURES: &str = "['audit', 'glsl', 'wgsl']";

/// Gives such a package the versions that are downloaded already.
pub const LOCK_FILE: (&str, &str) = ("Cargo.lock", include_str!("../../Cargo.lock"));

/// Where the program `name` is written. Tests run side by side, so each needs a name of its own.
pub fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch").join(name)
}

/// The root of this checkout.
pub fn repository() -> String {
    let mut above = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    above.find(|folder| folder.join("ubo-core").is_dir()).unwrap().display().to_string()
}

/// Writes each text to its path under `folder`.
pub fn write(folder: &Path, files: &[(&str, &str)]) {
    for (path, text) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // A file that is unchanged keeps its time, so that a test can see what triggers a rebuild.
        if fs::read_to_string(&path).ok().as_deref() != Some(*text) {
            fs::write(path, text).unwrap();
        }
    }
}

/// Checks the library `source` as `cargo check` would, and gives one line for each error and
/// warning. A `shader` path in it starts in the folder that `files` go to.
pub fn check(name: &str, source: &str, files: &[(&str, &str)]) -> Vec<String> {
    let flags = ["--crate-type=lib", "--emit=metadata", "--error-format=short"];
    messages(rustc(name, ("lib.rs", source), files, &flags))
}

/// Compiles the program `source` as far as machine code, as `cargo build` would, and gives all that
/// the compiler prints.
pub fn build(name: &str, source: &str, files: &[(&str, &str)]) -> String {
    let output = rustc(name, ("main.rs", source), files, &["--emit=obj", "--allow=dead_code"]);
    String::from_utf8(output.stderr).unwrap()
}

fn rustc(name: &str, root: (&str, &str), files: &[(&str, &str)], flags: &[&str]) -> Output {
    let folder = folder(name);
    write(&folder, &[root]);
    write(&folder, files);

    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args([root.0, "--edition=2024", "--color=never"]).args(flags).args(LIBRARY_FLAGS);
    rustc.current_dir(&folder).env("CARGO_MANIFEST_DIR", &folder).env_remove("OUT_DIR");
    rustc.output().unwrap()
}

/// Runs a command of cargo in `package`. All such programs share the builds of their dependencies.
pub fn cargo(package: &Path, arguments: &[&str]) -> Output {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["--quiet", "--offline", "--color=never"]).args(arguments);
    cargo.env("CARGO_TARGET_DIR", folder("target"));
    // Both would only make the one build of the dependencies slower.
    cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false");
    cargo.current_dir(package).output().unwrap()
}

/// [`check`], but through `cargo build`, in a package that has [`FEATURES`].
pub fn build_with_cargo(name: &str, source: &str, files: &[(&str, &str)]) -> Vec<String> {
    let (root, folder) = (repository(), folder(name));
    let manifest = format!(
        "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n\
         [dependencies.ubo-core]\n\
         path = '{root}/ubo-core'\ndefault-features = false\nfeatures = {FEATURES}\n"
    );
    write(&folder, &[("Cargo.toml", &manifest), LOCK_FILE, ("lib.rs", source)]);
    write(&folder, files);
    messages(cargo(&folder, &["build", "--message-format=short"]))
}

/// The errors and warnings in a log of the short format.
fn messages(output: Output) -> Vec<String> {
    let log = String::from_utf8(output.stderr).unwrap();
    let is_message = |line: &&str| line.contains(": error") || line.contains(": warning");
    let lines: Vec<String> = log.lines().filter(is_message).map(String::from).collect();

    // A failure that has no place in a file, such as a missing library, must not count as a pass.
    let has_error = lines.iter().any(|line| line.contains(": error"));
    assert_eq!(output.status.success(), !has_error, "{log}");
    lines
}
