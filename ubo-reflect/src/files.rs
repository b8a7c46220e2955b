//! The files of a shader: where they come from, how an include finds one, and how they become text.

use std::io::Read;
use std::path::PathBuf;
use std::{fmt, fs};

/// The limit on the bytes of a shader's text and the files that it brings in, together.
pub const SOURCE_BYTES: usize = 4 << 20;

/// Where files come from. Paths have `/` between their parts.
pub trait Files {
    /// The one name of the regular file at `path`, if there is one.
    fn locate(&self, path: &str) -> Option<String>;

    /// At most `limit` bytes of a file that was located.
    fn load(&mut self, file: &str, limit: usize) -> Result<Vec<u8>, String>;

    /// The names in `folder`, each with whether it is a folder itself.
    fn list(&self, _folder: &str) -> Vec<(String, bool)> {
        Vec::new()
    }
}

/// The file system. Relative paths start at `root`.
#[derive(Default)]
pub struct Disk {
    pub root: PathBuf,
    /// The one name of each file that was loaded.
    pub loaded: Vec<String>,
}

impl Files for Disk {
    fn locate(&self, path: &str) -> Option<String> {
        let file = Some(self.root.join(path)).filter(|file| file.is_file())?;
        Some(file.canonicalize().ok()?.to_string_lossy().into())
    }

    fn load(&mut self, file: &str, limit: usize) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        let read =
            fs::File::open(file).and_then(|open| open.take(limit as u64).read_to_end(&mut bytes));
        read.map_err(|error| error.to_string())?;
        self.loaded.push(file.into());
        Ok(bytes)
    }

    fn list(&self, folder: &str) -> Vec<(String, bool)> {
        let entries =
            fs::read_dir(self.root.join(folder).join(".")).into_iter().flatten().flatten();
        let each = entries.filter_map(|entry| {
            Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?.is_dir()))
        });
        each.collect()
    }
}

/// Why a file or a text is not read. Each has the path as it was written, which is empty for a text.
#[derive(Clone, Debug)]
pub enum FileError {
    Missing(String),
    /// With the system's reason.
    Unreadable(String, String),
    TooLarge(String),
    Binary(String),
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (FileError::Missing(path)
        | FileError::Unreadable(path, _)
        | FileError::TooLarge(path)
        | FileError::Binary(path)) = self;
        let name = if path.is_empty() { "this text" } else { path };
        match self {
            FileError::Missing(_) => write!(
                f,
                "there is no shader file {path:?}: paths start at the folder of your Cargo.toml"
            ),
            FileError::Unreadable(_, reason) => write!(f, "cannot read {name}: {reason}"),
            FileError::TooLarge(_) => write!(
                f,
                "with {name}, the shader is past the size limit of {} MiB: move the blocks to a \
                 file of their own",
                SOURCE_BYTES >> 20
            ),
            FileError::Binary(_) => write!(
                f,
                "{name} starts with NUL bytes, as UTF-16 and SPIR-V do: save it as UTF-8 text"
            ),
        }
    }
}

impl From<FileError> for String {
    fn from(error: FileError) -> String {
        error.to_string()
    }
}

/// A file that was found.
#[derive(Clone, Debug)]
pub struct Found {
    /// The path as it was written, for messages.
    pub shown: String,
    /// The file's one name.
    pub file: String,
}

/// Finds and loads the files of one shader, up to the limit on their size.
pub struct Loader<'a> {
    /// `None` for a text, which opens no file.
    pub files: Option<&'a mut dyn Files>,
    bytes: usize,
}

impl<'a> Loader<'a> {
    pub fn new(files: Option<&'a mut dyn Files>) -> Loader<'a> {
        Loader { files, bytes: 0 }
    }

    pub fn locate(&self, path: &str) -> Option<Found> {
        Some(Found { file: self.files.as_ref()?.locate(path)?, shown: path.replace('\\', "/") })
    }

    /// The file `name` in the first of `folders` that has it.
    pub fn find(&self, name: &str, folders: &[&str]) -> Option<Found> {
        // Engines write "/lib/a.glsl" for a file under one of their own folders.
        let name = name.trim_start_matches("./").trim_start_matches('/');
        folders.iter().find_map(|folder| self.locate(&join(folder, name)))
    }

    pub fn load(&mut self, Found { shown, file }: &Found) -> Result<String, FileError> {
        let files = self.files.as_mut().ok_or_else(|| FileError::Missing(shown.clone()))?;
        let bytes = files.load(file, SOURCE_BYTES - self.bytes + 1);
        self.decode(shown, &bytes.map_err(|why| FileError::Unreadable(shown.clone(), why))?)
    }

    /// `bytes` as text, with no byte order mark, and with `\n` for every line end.
    pub fn decode(&mut self, shown: &str, bytes: &[u8]) -> Result<String, FileError> {
        if bytes.len() > 8 && bytes[..4].contains(&0) {
            return Err(FileError::Binary(shown.into()));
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
    pub fn spend(&mut self, shown: &str, len: usize) -> Result<(), FileError> {
        if len > SOURCE_BYTES - self.bytes {
            return Err(FileError::TooLarge(shown.into()));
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
