//! Compiles generated programs, for tests that count warnings or make their cases from a table.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// Where the program `name` is written.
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

/// Runs a command of cargo in `package`. All such programs share the builds of their dependencies.
pub fn cargo(package: &Path, arguments: &[&str]) -> Output {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["--quiet", "--offline", "--color=never"]).args(arguments);
    cargo.current_dir(package).env("CARGO_TARGET_DIR", folder("target")).output().unwrap()
}

/// Runs `cargo check` on `source`, and gives one line for each error and warning. `files` go beside
/// its Cargo.toml.
pub fn check(name: &str, source: &str, files: &[(&str, &str)]) -> Vec<String> {
    check_with("'std', 'glam-034', 'glsl', 'half', 'spirv', 'wgsl'", name, source, files)
}

/// [`check`] with other `features` of ubo-core.
pub fn check_with(features: &str, name: &str, source: &str, files: &[(&str, &str)]) -> Vec<String> {
    let (root, folder) = (repository(), folder(name));
    let manifest = format!(
        "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n\
         [dependencies]\n\
         ubo-core = {{ path = '{root}/ubo-core', default-features = false, \
         features = [{features}] }}\n\
         glam = {{ version = '0.34', default-features = false, features = ['nostd-libm'] }}\n\
         half = {{ version = '2', default-features = false }}\n\
         tricks.path = '{root}/tests/tricks'\n"
    );
    let own = [
        ("Cargo.toml", &*manifest),
        ("Cargo.lock", include_str!("../../../Cargo.lock")),
        ("lib.rs", source),
    ];
    write(&folder, &own);
    write(&folder, files);
    let output = cargo(&folder, &["check", "--message-format=short"]);
    let log = String::from_utf8(output.stderr).unwrap();
    let lines: Vec<String> = log
        .lines()
        .filter(|line| line.contains(": error") || line.contains(": warning"))
        .map(String::from)
        .collect();
    assert_eq!(
        output.status.success(),
        !lines.iter().any(|line| line.contains(": error")),
        "{log}"
    );
    lines
}
