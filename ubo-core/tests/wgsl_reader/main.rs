//! The WGSL reader, on text and on trees of files. Offsets are worked out from the specification.

#[path = "../common/mod.rs"]
mod common;

mod composers;
mod conditions;
mod declarations;
mod imports;
mod limits;
mod templates;

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use ubo_core::{Error, Schema, ShaderBlocks, ShaderReader};

/// Files in a folder of their own. The first is the shader.
struct Tree {
    root: PathBuf,
    shader: PathBuf,
}

impl Tree {
    fn new(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Tree {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("wgsl-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let root = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        for (path, text) in files {
            let path = root.join(path.as_ref());
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text.as_ref()).unwrap();
        }
        Tree { shader: root.join(files[0].0.as_ref()), root }
    }

    fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// The block `b`.
    fn read(&self, reader: ShaderReader) -> Result<String, Error> {
        outline(reader.read(&self.shader)?.get("b"))
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.root).unwrap();
    }
}

/// As in "a@0 b@16 /32", which ends with the size.
fn outline(schema: Result<Schema, Error>) -> Result<String, Error> {
    let schema = schema?;
    let members = schema.members();
    let each = members.iter().map(|member| format!("{}@{} ", member.name, member.offset));
    Ok(format!("{}/{}", each.collect::<String>(), schema.size()))
}

/// The block `b` of a text.
fn read(text: &str) -> Result<String, Error> {
    outline(ShaderBlocks::from_wgsl(text)?.get("b"))
}

/// The block `b` of a file with this text.
fn read_file(text: &str, reader: ShaderReader) -> Result<String, Error> {
    Tree::new(&[("a.wgsl", text)]).read(reader)
}
