//! The shape of the source that docs/design.md describes.

use std::fs;
use std::path::{Path, PathBuf};

/// The modules of a crate. Each imports only those of the rows above its own.
const LAYERS: [(&str, &[&[&str]]); 1] = [(
    "ubo-core",
    &[
        &["describe", "error"],
        &["pack"],
        &["check", "schema"],
        &["dynamic"],
        &["layout"],
        &["shaders"],
        &["gl"],
        &["derives"],
        &["buffers", "emit"],
    ],
)];

/// Each file at or under `path`, without its comments.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    let Ok(entries) = fs::read_dir(path) else {
        let text = fs::read_to_string(path.with_extension("rs")).unwrap();
        return vec![(
            path.into(),
            text.lines()
                .map(|line| line.split("//").next().unwrap())
                .collect::<Vec<_>>()
                .join("\n"),
        )];
    };
    entries.flat_map(|entry| sources(&entry.unwrap().path())).collect()
}

#[test]
fn imports_run_one_way() {
    for (package, layers) in LAYERS {
        for (row, module) in layers
            .iter()
            .enumerate()
            .flat_map(|(row, layer)| layer.iter().map(move |module| (row, module)))
        {
            for (path, code) in sources(&Path::new(package).join("src").join(module)) {
                for rest in code.split("crate::").skip(1) {
                    let name = rest
                        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                        .next()
                        .unwrap();
                    let is_not_above = layers[row..].iter().any(|layer| layer.contains(&name));
                    assert!(
                        !is_not_above || name == *module,
                        "{} imports `crate::{name}`",
                        path.display()
                    );
                }
            }
        }
    }
}

#[test]
fn only_the_kernel_and_gl_calls_are_unsafe() {
    let modules = ["error", "describe/mod", "check/mod", "schema/mod", "dynamic/mod", "emit/mod"];
    let crates = ["derive", "layout", "reflect"].map(|name| format!("ubo-{name}/src/lib.rs"));
    for root in modules.map(|module| format!("ubo-core/src/{module}.rs")).into_iter().chain(crates)
    {
        assert!(fs::read_to_string(&root).unwrap().contains("#![forbid(unsafe_code)]"), "{root}");
    }
    // The rest only passes GL's promise on, so it has no use for raw memory.
    for (path, code) in sources(Path::new("ubo-core/src/buffers")) {
        let words = [
            "*const",
            "*mut",
            "&raw const",
            "&raw mut",
            "ptr::",
            "transmute",
            "from_raw_parts",
            "assume_init",
            "_unchecked",
            "set_len",
            "__ubo_visit",
        ];
        let touches_memory = words.iter().any(|word| code.contains(word));
        assert_eq!(touches_memory, path.ends_with("lend.rs"), "{}", path.display());
    }
}
