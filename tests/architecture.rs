//! The shape of the source that docs/design.md describes.

use std::fs;
use std::path::{Path, PathBuf};

/// ubo-core's modules. Each imports only those of the rows above its own.
const LAYERS: [&[&str]; 7] = [
    &["model"],
    &["error"],
    &["markers"],
    &["pack"],
    &["check", "glsl", "reflect"],
    &["gl"],
    &["api"],
];

fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![(path.into(), fs::read_to_string(path.with_extension("rs")).unwrap())],
    }
}

#[test]
fn imports_run_one_way() {
    for (row, layer) in LAYERS.iter().enumerate() {
        for module in *layer {
            for (path, text) in sources(&Path::new("ubo-core/src").join(module)) {
                let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
                for rest in code.flat_map(|line| line.split("crate::").skip(1)) {
                    let name = rest
                        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                        .next()
                        .unwrap();
                    let is_above = LAYERS[..row].iter().any(|layer| layer.contains(&name));
                    assert!(
                        is_above || name == *module || name == "__private",
                        "{} imports `crate::{rest}`",
                        path.display()
                    );
                }
            }
        }
    }
}

#[test]
fn only_the_kernel_and_gl_calls_are_unsafe() {
    let roots = [
        "model/mod.rs",
        "error.rs",
        "check/mod.rs",
        "glsl/mod.rs",
        "reflect/mod.rs",
        "../../ubo-derive/src/lib.rs",
        "../../ubo-glsl/src/lib.rs",
    ];
    for root in roots {
        assert!(
            fs::read_to_string(Path::new("ubo-core/src").join(root))
                .unwrap()
                .contains("#![forbid(unsafe_code)]"),
            "{root}"
        );
    }
    for (path, text) in sources(Path::new("ubo-core/src/api")) {
        let passes_promise_on = text.contains("the caller's promise");
        let is_exempt = ["mod.rs", "lend.rs", "macros.rs"].iter().any(|name| path.ends_with(name));
        assert!(
            passes_promise_on || is_exempt || text.contains("#![forbid(unsafe_code)]"),
            "{}",
            path.display()
        );
    }
}
