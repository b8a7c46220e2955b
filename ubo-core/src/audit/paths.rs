//! Converts between the three kinds of path in an audit.
//!
//! Paths in the test start at the working directory, and paths in attributes start at a Cargo.toml.
//! Both are turned into *shown* paths, which start at the workspace's root, and which the audit
//! works with and prints. The compiler's own messages start there too, so an editor follows both
//! alike. A path that was given as absolute stays so.
//!
//! For a package in `game/`, the attribute's `shaders/sky.wgsl` is shown as
//! `game/shaders/sky.wgsl`.

use std::env;
use std::path::{Component, Path, PathBuf};
use std::string::String;

use ubo_reflect::{Disk, ReadOptions};

use super::registry::Registration;

/// The folders at which an audit's paths start.
pub(super) struct AuditPaths {
    /// Where shown paths start.
    pub root: PathBuf,
    pub working_dir: PathBuf,
}

impl AuditPaths {
    /// Finds the workspace's root from the `registrations` of the running package's structs.
    /// `file!()` starts at that root, so it is the folder, at or above the package, from which such
    /// a file exists. If there is none, the working directory serves.
    pub fn new<'a>(mut registrations: impl Iterator<Item = &'a Registration>) -> AuditPaths {
        let working_dir = env::current_dir().unwrap_or_default();
        let root = registrations.find_map(|registration| {
            let file = Some(Path::new(registration.file)).filter(|file| file.is_relative())?;
            let package = Path::new(registration.manifest_dir?);
            let holds_file = |folder: &&Path| {
                let file = folder.join(file);
                file.starts_with(package) && file.is_file()
            };
            package.ancestors().find(holds_file)
        });
        AuditPaths { root: root.map_or(working_dir.clone(), Into::into), working_dir }
    }

    /// The shown form of `path`, which starts at the folder `start`.
    pub fn shown(&self, start: &Path, path: &str) -> String {
        // A variable that is not set stays in the path, and the reader then reports it.
        let Ok(path) = Disk::default().resolve(path) else { return path.into() };
        if path.is_absolute() {
            return text(&path);
        }

        let mut whole = PathBuf::from(start);
        for component in path.components() {
            match component {
                Component::CurDir => {}
                // After a link, `..` leads to the folder around the link's target, so there it has
                // to stay in the path.
                Component::ParentDir if whole.file_name().is_some() && !whole.is_symlink() => {
                    whole.pop();
                }
                _ => whole.push(component),
            }
        }

        match whole.strip_prefix(&self.root) {
            Ok(inside) if inside.as_os_str().is_empty() => ".".into(),
            Ok(inside) => text(inside),
            Err(_) => text(&whole),
        }
    }

    /// `options` with each path in its shown form.
    pub fn shown_options(&self, start: &Path, options: &ReadOptions) -> ReadOptions {
        let mut options = options.clone();
        let packages = options.packages.iter_mut().map(|(_, folder)| folder);
        for path in options.include_dirs.iter_mut().chain(&mut options.preludes).chain(packages) {
            *path = self.shown(start, path);
        }
        options
    }

    /// The `shown` path as an attribute would write it, in a package whose Cargo.toml is in the
    /// folder `package`.
    pub fn written(&self, package: &Path, shown: &str) -> String {
        let whole = self.root.join(shown);
        let built = env::var_os("OUT_DIR").and_then(|folder| whole.strip_prefix(folder).ok());
        if let Some(built) = built {
            return text(&Path::new("$OUT_DIR").join(built));
        }

        let mut climbed = PathBuf::new();
        for folder in package.ancestors().take_while(|folder| folder.starts_with(&self.root)) {
            match whole.strip_prefix(folder).map(|inside| climbed.join(inside)) {
                Ok(path) if path.as_os_str().is_empty() => return ".".into(),
                Ok(path) => return text(&path),
                Err(_) => climbed.push(".."),
            }
        }
        text(&whole)
    }
}

/// `path` as a string with `/` for its separator, which is how the readers take it.
pub(super) fn text(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
