//! Keeps the arguments of `Audit::skip`, and notes which of them were used.
//!
//! An argument may be a path or a name, so it is tried as both. Asking whether something is skipped
//! counts as a use of the argument that says so. One that is never used is a fault, since it would
//! hide whatever took that name later.

use std::cell::Cell;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::string::String;
use std::vec::Vec;

use super::paths::AuditPaths;

/// The arguments of `skip`.
pub(super) struct Skips<'a> {
    /// The arguments in the order in which they were given, each once.
    given: Vec<&'a str>,
    was_used: HashMap<&'a str, Cell<bool>>,
    /// The arguments that name something on the disk, each with its [`identity`]. They are found by
    /// the path's last component, so that the disk is asked only about files of such a name.
    on_disk: HashMap<std::ffi::OsString, Vec<(PathBuf, &'a str)>>,
}

impl<'a> Skips<'a> {
    pub fn new(all: &'a [String], paths: &AuditPaths) -> Skips<'a> {
        let (given, was_used, on_disk) = Default::default();
        let mut skips = Skips { given, was_used, on_disk };
        for skip in all {
            if skips.was_used.insert(skip, Cell::new(false)).is_some() {
                continue;
            }
            skips.given.push(skip);
            let path = identity(&paths.root.join(paths.shown(&paths.working_dir, skip)));
            if let Some((name, path)) = path.and_then(|path| Some((path.file_name()?.into(), path)))
            {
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
        let sought = identity(path);
        let same = candidates.iter().filter(|(path, _)| Some(path) == sought.as_ref());
        // Unlike `any`, `count` goes on after a hit, so each spelling of the path is marked as
        // used.
        same.filter(|(_, skip)| self.excuses(skip)).count() > 0
    }

    /// Each argument that was never used, and whether there is a file or a folder at that path.
    pub fn unused(&self) -> impl Iterator<Item = (&'a str, bool)> {
        let unused = self.given.iter().copied().filter(|skip| !self.was_used[skip].get());
        unused.map(|skip| (skip, self.on_disk.values().flatten().any(|(_, other)| *other == skip)))
    }
}

/// The canonical path of whatever is at `path`. A link at its end is not followed, so that a broken
/// link or a loop can be left out too.
fn identity(path: &Path) -> Option<PathBuf> {
    path.symlink_metadata().ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
