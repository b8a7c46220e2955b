//! Keeps the three kinds of path in an audit apart. In come paths from the working directory (those
//! in the test) and from a Cargo.toml (those in attributes). Out come *shown* paths, which start at
//! the workspace's root. The compiler's own messages do too, so an editor follows both alike. A
//! path that was given as absolute stays so.

use std::env;
use std::path::{Component, Path, PathBuf};
use std::string::String;

use ubo_reflect::{Disk, ReadOptions};

use super::registry::Registration;

pub(super) struct Paths {
    /// Where shown paths start.
    pub root: PathBuf,
    pub working_dir: PathBuf,
}

impl Paths {
    /// `own` are the structs of the running package. `file!()` starts at the workspace's root, so
    /// that root is the folder above the package from which such a file exists.
    pub fn new<'a>(mut own: impl Iterator<Item = &'a Registration>) -> Paths {
        let working_dir = env::current_dir().unwrap_or_default();
        let root = own.find_map(|it| {
            let file = Some(Path::new(it.file)).filter(|file| file.is_relative())?;
            let package = Path::new(it.manifest_dir?);
            let holds_file = |folder: &&Path| {
                let file = folder.join(file);
                file.starts_with(package) && file.is_file()
            };
            package.ancestors().find(holds_file)
        });
        Paths { root: root.map_or(working_dir.clone(), Into::into), working_dir }
    }

    /// The shown form of `path`, which starts at the folder `start`.
    pub fn shown(&self, start: &Path, path: &str) -> String {
        // A variable that is not set stays in the path, and the reader then reports it.
        let Ok(path) = Disk::default().resolve(path) else { return path.into() };
        if path.is_absolute() {
            return text(&path);
        }
        let mut whole = PathBuf::from(start);
        for part in path.components() {
            match part {
                Component::CurDir => {}
                // After a link, `..` leads to the folder around the link's target.
                Component::ParentDir if whole.file_name().is_some() && !whole.is_symlink() => {
                    whole.pop();
                }
                _ => whole.push(part),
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

    /// The `shown` path as it is written in a package whose Cargo.toml is in `package`.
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

/// The readers take paths with `/` between their parts.
pub(super) fn text(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
