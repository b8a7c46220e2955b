//! The real file system, as a source of a shader's files.
//!
//! A relative path starts at a root folder, and a path may start with an environment variable, as
//! `$OUT_DIR/sky.spv` does. [`Disk`] also records which files were loaded, so that a macro can have
//! Cargo build the user's crate again when one of them changes.

use std::cell::Cell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::fault::Result;
use crate::files::{FileError, Files, ImportSearches};
use crate::options::ReadOptions;

/// The file system. Relative paths start at `root`, which by default is the working directory.
#[derive(Default)]
pub struct Disk {
    pub root: PathBuf,
    /// The canonical name of each file that was loaded.
    pub loaded: Vec<String>,
    /// Whether a path has led to its file through a symbolic link, which could later point
    /// elsewhere while no loaded file changes. Links in the root, or in the value of a variable, do
    /// not count, since Cargo notices when either changes.
    pub has_followed_a_link: Cell<bool>,
    searches: ImportSearches,
}

impl Disk {
    pub fn at(root: impl Into<PathBuf>) -> Disk {
        Disk { root: root.into(), ..Disk::default() }
    }

    /// The disk as a macro sees it, from the folder of the crate that is being compiled.
    pub fn of_crate() -> Disk {
        Disk::at(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default())
    }

    /// The environment variable that `path` starts with, as in `$OUT_DIR/a.spv`, and the rest.
    pub fn variable(path: &str) -> Option<(&str, &str)> {
        let path = path.strip_prefix('$')?;
        let (name, rest) = path.split_at(path.find(['/', '\\']).unwrap_or(path.len()));
        Some((name.trim_matches(['{', '}']), rest))
    }

    /// Fails if `path`, or a path among `options`, starts with a variable that is not set.
    pub fn check_variables(&self, path: &str, options: &ReadOptions) -> Result<()> {
        options
            .paths()
            .map(String::as_str)
            .chain([path])
            .try_for_each(|it| self.resolve(it).map(drop))
    }

    /// `path` joined to the root, with its environment variable filled in. Fails if that variable
    /// is unset or empty.
    pub fn resolve(&self, path: &str) -> Result<PathBuf> {
        let Some((name, rest)) = Disk::variable(path) else { return Ok(self.root.join(path)) };
        let unset = || FileError::UnsetVariable { path: path.into(), name: name.into() };
        let mut value = env::var_os(name).filter(|value| !value.is_empty()).ok_or_else(unset)?;
        value.push(rest);
        Ok(self.root.join(value))
    }
}

impl Files for Disk {
    fn locate(&self, path: &str) -> Option<String> {
        let file = self.resolve(path).ok().filter(|file| file.is_file())?;
        let start = Disk::variable(path).and_then(|(name, _)| env::var_os(name));
        let start = self.root.join(start.unwrap_or_default());
        let mut below_start = file.ancestors().take_while(|ancestor| !start.starts_with(ancestor));
        if below_start.any(Path::is_symlink) {
            self.has_followed_a_link.set(true);
        }
        Some(file.canonicalize().ok()?.to_string_lossy().into())
    }

    fn load(&mut self, file: &str, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        fs::File::open(file)?.take(limit as u64).read_to_end(&mut bytes)?;
        self.loaded.push(file.into());
        Ok(bytes)
    }

    fn with_variable_filled_in(&self, path: &str) -> Option<String> {
        Disk::variable(path)?;
        Some(self.resolve(path).ok()?.display().to_string())
    }

    fn list(&self, folder: &str) -> Vec<(String, bool)> {
        let Ok(folder) = self.resolve(folder) else { return Vec::new() };
        let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
        let each = entries.filter_map(|entry| {
            Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?.is_dir()))
        });
        each.collect()
    }

    fn peek(&self, path: &str, limit: usize) -> Vec<u8> {
        let read = || {
            let file = self.resolve(path).ok()?;
            let len = file.metadata().ok().filter(fs::Metadata::is_file)?.len();
            let mut bytes = vec![0; len.min(limit as u64) as usize];
            fs::File::open(file).ok()?.read_exact(&mut bytes).ok().map(|()| bytes)
        };
        read().unwrap_or_default()
    }

    fn searches(&self) -> Option<&ImportSearches> {
        Some(&self.searches)
    }
}
