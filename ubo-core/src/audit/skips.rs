//! The arguments of `Audit::skip`. Each may be a path or a name, so it is tried as both. One that
//! is never used is a fault, since it would hide whatever took that name later.

use std::cell::Cell;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::string::String;
use std::vec::Vec;

use super::paths::Paths;

pub(super) struct Skips<'a> {
    /// In the order in which they were given, each once.
    given: Vec<&'a str>,
    was_used: HashMap<&'a str, Cell<bool>>,
    /// Those that name something on the disk, by the last part of that path.
    on_disk: HashMap<std::ffi::OsString, Vec<(PathBuf, &'a str)>>,
}

impl<'a> Skips<'a> {
    pub fn new(all: &'a [String], paths: &Paths) -> Skips<'a> {
        let (given, was_used, on_disk) = Default::default();
        let mut skips = Skips { given, was_used, on_disk };
        for skip in all {
            if skips.was_used.insert(skip, Cell::new(false)).is_some() {
                continue;
            }
            skips.given.push(skip);
            let path = identity(&paths.root.join(paths.shown(&paths.working_dir, skip)));
            if let Some((name, path)) = path.and_then(|it| Some((it.file_name()?.into(), it))) {
                skips.on_disk.entry(name).or_default().push((path, skip));
            }
        }
        skips
    }

    /// Whether `name` was given. That counts as a use.
    pub fn excuses(&self, name: &str) -> bool {
        self.was_used.get(name).map(|was_used| was_used.set(true)).is_some()
    }

    /// Whether the file or folder at `path` was given. That counts as a use.
    pub fn leaves_out(&self, path: &Path) -> bool {
        let Some(candidates) = self.on_disk.get(path.file_name().unwrap_or(OsStr::new(""))) else {
            return false;
        };
        let own = identity(path);
        let same = candidates.iter().filter(|(path, _)| Some(path) == own.as_ref());
        same.filter(|(_, skip)| self.excuses(skip)).count() > 0
    }

    /// Each that was never used, and whether there is a file or a folder at that path.
    pub fn unused(&self) -> impl Iterator<Item = (&'a str, bool)> {
        let unused = self.given.iter().copied().filter(|skip| !self.was_used[skip].get());
        unused.map(|skip| (skip, self.on_disk.values().flatten().any(|(_, other)| *other == skip)))
    }
}

/// The one path of whatever is at `path`. A link at its end is not followed, so that a broken link
/// or a loop can be left out too.
fn identity(path: &Path) -> Option<PathBuf> {
    path.symlink_metadata().ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
