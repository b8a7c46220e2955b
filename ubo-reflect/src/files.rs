//! The files of a shader: where they come from, how an include finds one, and how they become text.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{env, fs};

use crate::fault::{Cures, Result, faults};
use crate::options::ReadOptions;

/// The limit on the bytes of a shader's text and the files that it brings in, together.
pub const SOURCE_BYTES: usize = 4 << 20;

/// What a reader starts from.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// A path. The host may define macros that the options do not speak of.
    File(&'a str),
    /// A text or a module as it goes to the compiler. Only the options lead from it to a file.
    Bytes(&'a [u8]),
}

/// The files under one folder, by the name that naga_oil's `#define_import_path` gives each.
pub type ImportPaths = HashMap<String, Vec<String>>;

/// The result of each search for [`ImportPaths`], by the folder and whether it went into others.
type Searches = RefCell<HashMap<(String, bool), Rc<ImportPaths>>>;

/// Where files come from. Paths have `/` between their parts.
pub trait Files {
    /// The one name of the regular file at `path`, if there is one.
    fn locate(&self, path: &str) -> Option<String>;

    /// At most `limit` bytes of a file that was located.
    fn load(&mut self, file: &str, limit: usize) -> io::Result<Vec<u8>>;

    /// The names in `folder`, each with whether it is a folder itself.
    fn list(&self, _folder: &str) -> Vec<(String, bool)> {
        Vec::new()
    }

    /// At most `limit` bytes of a file that a search passes by, on which the shader does not
    /// depend.
    fn peek(&self, _path: &str, _limit: usize) -> Vec<u8> {
        Vec::new()
    }

    /// Where to keep searches, so that reading all shaders of a folder searches it only once.
    fn searches(&self) -> Option<&Searches> {
        None
    }
}

/// The file system. Relative paths start at `root`.
#[derive(Default)]
pub struct Disk {
    pub root: PathBuf,
    /// The one name of each file that was loaded.
    pub loaded: Vec<String>,
    /// Whether a path has led to its file through a symbolic link. Those in the root, or in the
    /// value of a variable, do not count, since Cargo notices when either changes.
    pub has_followed_a_link: Cell<bool>,
    searches: Searches,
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

    /// `path` from the root, with its variable filled in.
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
        if file.ancestors().take_while(|part| !start.starts_with(part)).any(Path::is_symlink) {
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

    fn searches(&self) -> Option<&Searches> {
        Some(&self.searches)
    }
}

impl dyn Files + '_ {
    /// At most `limit` bytes of the file at `path`.
    #[cfg(feature = "spirv")]
    pub(crate) fn open(&mut self, path: &str, limit: usize) -> Result<Vec<u8>> {
        let file = self.locate(path).ok_or_else(|| FileError::Missing { path: path.into() })?;
        let unreadable = |error| FileError::Unreadable { path: path.into(), error };
        Ok(self.load(&file, limit).map_err(unreadable)?)
    }
}

/// A file that was found.
#[derive(Clone, Debug, Default)]
pub struct FoundFile {
    /// The path as it was written, for messages.
    pub shown: String,
    /// The file's one name.
    pub file: String,
}

/// Finds and loads the files of one shader, up to the limit on their size.
pub struct Loader<'a> {
    /// `None` for a text whose options name no file or folder.
    pub files: Option<&'a mut dyn Files>,
    bytes: usize,
}

impl<'a> Loader<'a> {
    /// Gives the text of `input` too, and its file, whose names are empty if it has none.
    pub fn start(
        files: &'a mut dyn Files,
        input: Input<'_>,
        options: &ReadOptions,
    ) -> Result<(Loader<'a>, FoundFile, String)> {
        let opens_files = matches!(input, Input::File(_)) || options.paths().next().is_some();
        let mut loader = Loader { files: opens_files.then_some(files), bytes: 0 };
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
        Ok(self.locate(path).ok_or_else(|| FileError::Missing { path: path.into() })?)
    }

    pub fn locate(&self, path: &str) -> Option<FoundFile> {
        Some(FoundFile { file: self.files.as_ref()?.locate(path)?, shown: path.replace('\\', "/") })
    }

    /// The file `name` in the first of `folders` that has it.
    pub fn find(&self, name: &str, folders: &[&str]) -> Option<FoundFile> {
        // Engines write "/lib/a.glsl" for a file under one of their own folders.
        let name = name.trim_start_matches("./").trim_start_matches('/');
        folders.iter().find_map(|folder| self.locate(&join(folder, name)))
    }

    pub fn load(&mut self, FoundFile { shown, file }: &FoundFile) -> Result<String> {
        let files =
            self.files.as_mut().ok_or_else(|| FileError::Missing { path: shown.clone() })?;
        let bytes = files.load(file, SOURCE_BYTES - self.bytes + 1);
        let bytes = bytes.map_err(|error| FileError::Unreadable { path: shown.clone(), error })?;
        self.decode(shown, &bytes)
    }

    /// `bytes` as text, with no byte order mark, and with `\n` for every line end.
    pub fn decode(&mut self, shown: &str, bytes: &[u8]) -> Result<String> {
        if bytes.len() > 8 && bytes[..8].contains(&0) {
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

    /// Counts `len` more bytes of text, which the file `shown` brings, against the limit.
    pub fn spend(&mut self, shown: &str, len: usize) -> Result<()> {
        if len > SOURCE_BYTES - self.bytes {
            return Err(FileError::TooLarge { path: shown.into() }.into());
        }
        self.bytes += len;
        Ok(())
    }
}

/// The folder of the file at `path`, which is empty if the path names none.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn join(folder: &str, name: &str) -> String {
    [folder, if folder.is_empty() || folder.ends_with('/') { "" } else { "/" }, name].concat()
}

/// Where an include in the file at `path` is looked for: beside it, and then in `include_dirs`.
pub fn include_folders<'a>(path: &'a str, include_dirs: &'a [String]) -> Vec<&'a str> {
    let others = include_dirs.iter().map(|folder| folder.trim_end_matches('/'));
    [folder_of(path)].into_iter().chain(others).collect()
}

/// `folders` for a message, as in "`.`, `lib`".
pub fn list_folders(folders: &[impl AsRef<str>]) -> String {
    let each = folders.iter().map(|folder| match folder.as_ref() {
        "" => "`.`".into(),
        folder => format!("`{folder}`"),
    });
    each.collect::<Vec<String>>().join(", ")
}

fn file_or_text(path: &str) -> &str {
    if path.is_empty() { "this text" } else { path }
}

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
