//! Finds the shader files that a path of `Audit::read` stands for.
//!
//! A file stands for itself. A folder stands for all files under it that have a shader's extension,
//! in the order of their names. The walk also notes what it did not take and where it could not go,
//! so that an audit never passes over a shader in silence.

use std::collections::HashSet;
use std::format;
use std::path::Path;
use std::string::String;
use std::vec::Vec;

use ubo_reflect::Disk;
use walkdir::{DirEntry, WalkDir};

use super::paths::{AuditPaths, text};
use super::skips::Skips;

/// The extensions of the files that are read. From `vert` on, they are the names of stages that
/// glslang knows.
const EXTENSIONS: [&str; 21] = [
    "wgsl", "wesl", "spv", "spirv", "glsl", "vs", "fs", "vert", "frag", "comp", "geom", "tesc",
    "tese", "mesh", "task", "rgen", "rint", "rahit", "rchit", "rmiss", "rcall",
];

/// Other extensions that shaders often have. Such a file is not read, but the report names it.
const OTHER_EXTENSIONS: [&str; 12] =
    ["vsh", "fsh", "gsh", "csh", "glslv", "glslf", "vp", "fp", "shader", "hlsl", "slang", "metal"];

/// What a walk has found. Each path is a shown path (see `paths.rs`).
#[derive(Default)]
pub(super) struct WalkedFiles {
    pub shaders: Vec<String>,
    /// The files and folders that `skip` named.
    pub left_out: Vec<String>,
    /// The files that have one of [`OTHER_EXTENSIONS`].
    pub passed_over: Vec<String>,
    /// Each path that could not be followed, and why.
    pub obstacles: Vec<(String, String)>,
}

/// Finds the shaders at the shown path `start`. If that is a file, it is taken whatever its
/// extension.
pub(super) fn walk(start: &str, paths: &AuditPaths, skips: &Skips<'_>) -> WalkedFiles {
    let whole = paths.root.join(start);
    let mut found = WalkedFiles::default();
    match whole.metadata() {
        // A shown path has an environment variable in it only if that is not set. The path is
        // passed to the reader all the same, whose error explains that.
        _ if Disk::variable(start).is_some() => found.shaders.push(start.into()),
        Ok(metadata) if metadata.is_dir() => walk_folder(start, &whole, skips, &mut found),
        Ok(_) => found.shaders.push(start.into()),
        Err(error) => {
            let from = text(&paths.working_dir);
            let why = format!("cannot be read: {error}. A path for `read` starts at {from}");
            found.obstacles.push((start.into(), why));
        }
    }

    if found.shaders.is_empty() && found.obstacles.is_empty() {
        let why = match found.left_out.is_empty() {
            true => format!(
                "there is no shader in this folder, by the extensions .{}. Name another folder, \
                 or `read` each file by its own path",
                EXTENSIONS.join(", .")
            ),
            false => {
                "there is no shader in this folder that is not skipped: remove its `read`".into()
            }
        };
        found.obstacles.push((start.into(), why));
    }
    found
}

/// Adds all that is under one folder to `found`. `start` is the folder's shown path, and `whole` is
/// its path on the disk.
fn walk_folder(start: &str, whole: &Path, skips: &Skips<'_>, found: &mut WalkedFiles) {
    let shown = |path: &Path| {
        let inside = path.strip_prefix(whole).unwrap_or(path);
        text(&if start == "." { inside.into() } else { Path::new(start).join(inside) })
    };
    // Links can lead to one folder in a great many ways, so only the first link to it is followed.
    let mut linked_folders = HashSet::new();
    let walker = WalkDir::new(whole).follow_links(true).sort_by_file_name().min_depth(1);
    let mut entries = walker.into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(whole);
                if skips.leaves_out(path) {
                    found.left_out.push(shown(path));
                } else if let Some(why) = obstacle(&error, path, path == whole) {
                    found.obstacles.push((shown(path), why));
                }
                continue;
            }
        };

        let is_left_out = skips.leaves_out(entry.path());
        found.left_out.extend(is_left_out.then(|| shown(entry.path())));
        if entry.file_type().is_dir() {
            let mut is_repeat = |entry: &DirEntry| {
                entry.path_is_symlink() && !linked_folders.insert(entry.path().canonicalize().ok())
            };
            if is_left_out || is_ignored_folder(entry.path()) || is_repeat(&entry) {
                entries.skip_current_dir();
            }
        } else if !is_left_out && is_shader(entry.path()) {
            found.shaders.push(shown(entry.path()));
        } else if !is_left_out && has_extension(entry.path(), &OTHER_EXTENSIONS) {
            found.passed_over.push(shown(entry.path()));
        }
    }
}

/// Says why the walk could not go on at `path`. Gives `None` if no shader that the walk wants can
/// be there.
fn obstacle(error: &walkdir::Error, path: &Path, is_start: bool) -> Option<String> {
    let may_be_folder = path.is_dir() || path.extension().is_none();
    let matters = is_start || is_shader(path) || may_be_folder && !is_ignored_folder(path);
    matters.then(|| match error.io_error() {
        None => "this link leads to a folder that holds it, which makes a loop: remove the link, \
                 or `skip` its path"
            .into(),
        Some(cause) if path.is_symlink() => {
            format!("this link cannot be followed: {cause}. Mend it, or `skip` its path")
        }
        Some(cause) => format!("cannot be read: {cause}. Mend that, or `skip` its path"),
    })
}

/// Whether `path` is Cargo's `target`, or a hidden folder such as `.git`.
fn is_ignored_folder(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name == "target" || name.as_encoded_bytes().starts_with(b".")
}

fn is_shader(path: &Path) -> bool {
    // macOS keeps a file's metadata in `._name`, and Emacs locks a file with the link `.#name`.
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let is_sidecar = name.starts_with(b"._") || name.starts_with(b".#");
    !is_sidecar && has_extension(path, &EXTENSIONS)
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    known.iter().any(|known| extension.eq_ignore_ascii_case(known))
}
