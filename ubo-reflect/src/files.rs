//! Finds the files of a shader, and turns their bytes into text.
//!
//! The readers never touch the file system. They go through the trait [`Files`], which `Disk`
//! implements, as do the tests and the fuzzers with files in memory. For one shader, a [`Loader`]
//! looks for each include in a list of folders, gives its text with uniform line ends, and keeps
//! the total under [`SOURCE_BYTES`].
//!
//! A file has two names: the path as someone wrote it, which messages show, and a canonical name,
//! which is the same however a path leads to the file.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::rc::Rc;

use crate::fault::{Cures, Result, faults};
use crate::options::ReadOptions;

/// The limit on the bytes of a shader's text and the files that it brings in, together.
pub const SOURCE_BYTES: usize = 4 << 20;

/// A file with a NUL among this many first bytes is taken to be no UTF-8 text. UTF-16 has one in
/// its first characters, and SPIR-V in its version number.
const SNIFFED_BYTES: usize = 8;

/// What a reader starts from.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// The path of a file. The host (the Rust program that compiles the shader) may define macros
    /// that the options do not mention, so a block that depends on such a macro is refused.
    File(&'a str),
    /// A text or a module exactly as it goes to the compiler. No file is opened for it, unless the
    /// options name a file or a folder.
    Bytes(&'a [u8]),
}

/// The files under one folder, by the name that naga_oil's `#define_import_path` gives each.
pub type ImportPaths = HashMap<String, Vec<String>>;

/// A cache of [`ImportPaths`]. The key is the folder that was searched, and whether the search went
/// into its subfolders.
pub(crate) type ImportSearches = RefCell<HashMap<(String, bool), Rc<ImportPaths>>>;

/// Where files come from. Paths use `/` as their separator.
pub trait Files {
    /// The canonical name of the regular file at `path`, if there is one.
    fn locate(&self, path: &str) -> Option<String>;

    /// At most `limit` bytes of `file`, which is a name that [`Files::locate`] gave. The shader
    /// depends on each file that is loaded.
    fn load(&mut self, file: &str, limit: usize) -> io::Result<Vec<u8>>;

    /// Where `path` leads if it starts with an environment variable, for messages.
    fn with_variable_filled_in(&self, _path: &str) -> Option<String> {
        None
    }

    /// The names in `folder`, each with whether it is a folder itself.
    fn list(&self, _folder: &str) -> Vec<(String, bool)> {
        Vec::new()
    }

    /// At most `limit` bytes of the file at `path`, or none if it cannot be read. Unlike
    /// [`Files::load`], this does not make the shader depend on the file, so a search can use it.
    fn peek(&self, _path: &str, _limit: usize) -> Vec<u8> {
        Vec::new()
    }

    /// A cache that outlives one shader, so that reading all the shaders of a folder searches that
    /// folder for naga_oil's modules only once.
    fn searches(&self) -> Option<&ImportSearches> {
        None
    }
}

impl dyn Files + '_ {
    /// The error for a `path` that leads to no file.
    fn missing(&self, path: &str) -> FileError {
        match self.with_variable_filled_in(path) {
            Some(tried) => FileError::MissingUnderVariable { path: path.into(), tried },
            None => FileError::Missing { path: path.into() },
        }
    }

    /// At most `limit` bytes of the file at `path`.
    #[cfg(feature = "spirv")]
    pub(crate) fn open(&mut self, path: &str, limit: usize) -> Result<Vec<u8>> {
        let file = self.locate(path).ok_or_else(|| self.missing(path))?;
        let unreadable = |error| FileError::Unreadable { path: path.into(), error };
        Ok(self.load(&file, limit).map_err(unreadable)?)
    }
}

/// A file that was found.
#[derive(Clone, Debug, Default)]
pub struct FoundFile {
    /// The path as it was written, for messages.
    pub shown: String,
    /// The file's canonical name.
    pub file: String,
}

/// Finds and loads the files of one shader, up to the limit on their size.
pub struct Loader<'a> {
    /// `None` if no file may be opened: the input is a text, and the options name no path.
    pub files: Option<&'a mut dyn Files>,
    /// The bytes of text so far, which count against [`SOURCE_BYTES`].
    spent_bytes: usize,
}

impl<'a> Loader<'a> {
    /// Makes the loader for one shader, and gives it with the shader's own file and text. The
    /// file's names are empty if `input` is no file.
    pub fn start(
        files: &'a mut dyn Files,
        input: Input<'_>,
        options: &ReadOptions,
    ) -> Result<(Loader<'a>, FoundFile, String)> {
        let opens_files = matches!(input, Input::File(_)) || options.paths().next().is_some();
        let mut loader = Loader { files: opens_files.then_some(files), spent_bytes: 0 };
        let (found, text) = match input {
            Input::Bytes(bytes) => (FoundFile::default(), loader.decode("", bytes)?),
            Input::File(path) => {
                let found = loader.require(path)?;
                let text = loader.load(&found)?;
                (found, text)
            }
        };
        Ok((loader, found, text))
    }

    /// Locates a file that has to be there, such as a prelude.
    pub fn require(&self, path: &str) -> Result<FoundFile> {
        let missing = || match &self.files {
            Some(files) => files.missing(path),
            None => FileError::Missing { path: path.into() },
        };
        Ok(self.locate(path).ok_or_else(missing)?)
    }

    pub fn locate(&self, path: &str) -> Option<FoundFile> {
        Some(FoundFile { file: self.files.as_ref()?.locate(path)?, shown: path.replace('\\', "/") })
    }

    /// The file `name` in the first of `folders` that has it.
    pub fn find(&self, name: &str, folders: &[&str]) -> Option<FoundFile> {
        folders.iter().find_map(|folder| self.locate(&include_path(folder, name)))
    }

    /// The text of a file, as [`Loader::decode`] gives it.
    pub fn load(&mut self, FoundFile { shown, file }: &FoundFile) -> Result<String> {
        let files =
            self.files.as_mut().ok_or_else(|| FileError::Missing { path: shown.clone() })?;
        // Asking for one byte more than is allowed shows whether the file is too large.
        let bytes = files.load(file, SOURCE_BYTES - self.spent_bytes + 1);
        let bytes = bytes.map_err(|error| FileError::Unreadable { path: shown.clone(), error })?;
        self.decode(shown, &bytes)
    }

    /// `bytes` as text, with no byte order mark, and with `\n` for every line end. They count
    /// against the size limit. `shown` is the path for messages.
    pub fn decode(&mut self, shown: &str, bytes: &[u8]) -> Result<String> {
        if bytes.len() > SNIFFED_BYTES && bytes[..SNIFFED_BYTES].contains(&0) {
            return Err(FileError::Binary { path: shown.into() }.into());
        }
        self.spend(shown, bytes.len())?;
        let text = String::from_utf8_lossy(bytes);
        let text = text.trim_start_matches('\u{FEFF}');
        Ok(match bytes.contains(&b'\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n"),
            false => text.into(),
        })
    }

    /// Counts `len` more bytes of text against the size limit. If they pass it, the error blames
    /// the file `shown`.
    pub fn spend(&mut self, shown: &str, len: usize) -> Result<()> {
        if len > SOURCE_BYTES - self.spent_bytes {
            return Err(FileError::TooLarge { path: shown.into() }.into());
        }
        self.spent_bytes += len;
        Ok(())
    }
}

/// The folder of the file at `path`, which is empty if the path names none.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The path of `name` in `folder`. An empty folder adds nothing.
pub fn join(folder: &str, name: &str) -> String {
    [folder, if folder.is_empty() || folder.ends_with('/') { "" } else { "/" }, name].concat()
}

/// The path at which an include of `name` is looked for in `folder`.
fn include_path(folder: &str, name: &str) -> String {
    // Engines write "/lib/a.glsl" for a file under one of their own folders.
    join(folder, name.trim_start_matches("./").trim_start_matches('/'))
}

/// The paths that [`Loader::find`] tries, for a message, as in "`a.glsl` or `lib/a.glsl`".
pub fn list_tried_paths(name: &str, folders: &[&str]) -> String {
    let each = folders.iter().map(|folder| format!("`{}`", include_path(folder, name)));
    each.collect::<Vec<String>>().join(" or ")
}

/// The folders in which an include in the file at `path` is looked for: that file's own folder, and
/// then `include_dirs`.
pub fn include_folders<'a>(path: &'a str, include_dirs: &'a [String]) -> Vec<&'a str> {
    let others = include_dirs.iter().map(|folder| folder.trim_end_matches('/'));
    [folder_of(path)].into_iter().chain(others).collect()
}

/// `folders` for a message, as in "`.`, `lib`".
#[cfg(feature = "wgsl")]
pub fn list_folders(folders: &[impl AsRef<str>]) -> String {
    let each = folders.iter().map(|folder| match folder.as_ref() {
        "" => "`.`".into(),
        folder => format!("`{folder}`"),
    });
    each.collect::<Vec<String>>().join(", ")
}

/// What a message calls the source at `path`, which is empty for a text that is in no file.
fn file_or_text(path: &str) -> &str {
    if path.is_empty() { "this text" } else { path }
}

/// The advice for a path that starts with the environment variable `variable`, which is not set.
fn how_to_set(variable: &str) -> &'static str {
    match variable {
        "OUT_DIR" => "Cargo sets it only while it builds or runs a crate that has a build.rs",
        _ => "set it, for a macro with `cargo::rustc-env` in build.rs, or write the folder out",
    }
}

faults!(
    #[cures(Cures { root, .. })]
    pub enum FileError {
        #[says("there is no shader file {path:?}: paths start at {root}")]
        Missing { path: String },
        #[says("there is no shader file {path:?}: ubo looked for it at {tried}")]
        MissingUnderVariable { path: String, tried: String },
        #[says("cannot read {path}: {error}")]
        Unreadable { path: String, error: io::Error },
        #[says(
            "with {}, the shader is past the size limit of {} MiB: move the blocks to a file of \
             their own",
            file_or_text(path), SOURCE_BYTES >> 20
        )]
        TooLarge { path: String },
        #[says(
            "{} starts with NUL bytes, as UTF-16 and SPIR-V do: save it as UTF-8 text",
            file_or_text(path)
        )]
        Binary { path: String },
        #[says(
            "the path {path:?} starts with the environment variable `{name}`, which is not set: {}",
            how_to_set(name)
        )]
        UnsetVariable { path: String, name: String },
    }
);
