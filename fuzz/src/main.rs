//! The shader reader must answer any input, quickly and without a panic.

#![no_main]

#[allow(dead_code)]
#[path = "../../ubo-derive/src/reader/mod.rs"]
mod reader;

use std::path::{Path, PathBuf};

/// The input, cut at form feeds into the files `a`, `b`, `c` and so on.
struct Pieces<'a>(Vec<&'a [u8]>);

impl Pieces<'_> {
    fn get(&self, path: &Path) -> Option<&[u8]> {
        let &[letter] = path.to_str()?.as_bytes() else { return None };
        self.0.get(usize::from(letter.checked_sub(b'a')?)).copied()
    }
}

impl reader::Files for Pieces<'_> {
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        self.get(path).map(|_| path.into())
    }

    fn load(&mut self, file: &Path, _: usize) -> std::io::Result<Vec<u8>> {
        Ok(self.get(file).unwrap().into())
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut files = Pieces(input.split(|&byte| byte == b'\x0C').collect());
    let Ok(shader) = reader::read(&mut files, "a", &[("N".into(), "4".into())], &[]) else {
        return;
    };
    assert!(!shader.missing("Scene").is_empty() && !shader.empty().is_empty());
    for member in
        shader.blocks.iter().flat_map(|block| &block.block).flat_map(|block| &block.members)
    {
        assert!(!member.type_name().is_empty() && !member.lengths.contains(&Some(0)));
    }
});
