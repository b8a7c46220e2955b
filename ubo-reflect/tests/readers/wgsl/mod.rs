//! The WGSL reader, on single texts and on trees of files. The expected offsets are worked out from
//! the specification.
//!
//! Most tests declare a variable `b`, and compare its layout with a string: `a@0 z@4 /8` says that
//! the member `a` is at offset 0, that `z` is at offset 4, and that the block has 8 bytes.

mod composers;
mod conditions;
mod declarations;
mod imports;
mod limits;
mod templates;

use ubo_reflect::{DeclaredBlock, Result, Shader};

use crate::support::{FileTree, HostOptions, block, flattened};

/// A host with no options, to which a test adds its own.
fn host() -> HostOptions {
    HostOptions::new()
}

/// Reads a text that is in no file, with no options.
fn shader(text: &str) -> Result<Shader> {
    host().read_wgsl(text)
}

/// The offsets and the size of `block`, as in `a@0 b@16 /32`.
fn layout_of(block: DeclaredBlock) -> String {
    let members = flattened(&block).into_iter().map(|(path, offset)| format!("{path}@{offset} "));
    format!("{}/{}", members.collect::<String>(), block.size)
}

/// The layout of the block `b` of a text that is in no file.
fn read(text: &str) -> Result<String> {
    block(&shader(text)?, "b").map(layout_of)
}

/// The layout of the block `b` of a file a.wgsl that has this text.
fn read_file(text: &str, host: HostOptions) -> Result<String> {
    FileTree::new(&[("a.wgsl", text)]).read(host)
}

impl FileTree {
    /// The layout of the block `b` of the first file.
    fn read(&self, host: HostOptions) -> Result<String> {
        block(&host.read(&self.shader)?, "b").map(layout_of)
    }
}
