//! Writes a test's files into a folder of their own under the target directory, and removes them
//! afterwards.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Files on disk, which are removed when this is dropped.
pub struct FileTree {
    pub root: PathBuf,
    /// The path of the first file.
    pub shader: PathBuf,
}

impl FileTree {
    /// Writes `files`, each of which is a relative path and its contents.
    pub fn new(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> FileTree {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("tree-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let root = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        for (path, contents) in files {
            let path = root.join(path.as_ref());
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, contents).unwrap();
        }
        FileTree { shader: root.join(files[0].0.as_ref()), root }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }
}

impl Drop for FileTree {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.root).unwrap();
    }
}
