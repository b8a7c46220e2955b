//! The WGSL reader must answer any input, quickly and without a panic.

#![no_main]

mod reading;

use ubo_core::{DynamicBlock, ShaderBlocks};
use ubo_layout::Language;
use ubo_reflect::{Files, Input, ReadOptions};

/// The input, cut at form feeds into the files `a.wgsl`, `b.wgsl`, `c.wgsl` and so on.
struct Pieces<'a>(Vec<&'a [u8]>);

impl Pieces<'_> {
    fn get(&self, path: &str) -> Option<&[u8]> {
        let &[letter] = path.strip_suffix(".wgsl")?.as_bytes() else { return None };
        self.0.get(usize::from(letter.checked_sub(b'a')?)).copied()
    }
}

impl Files for Pieces<'_> {
    fn locate(&self, path: &str) -> Option<String> {
        self.get(path).map(|_| path.into())
    }

    fn load(&mut self, file: &str, _: usize) -> std::io::Result<Vec<u8>> {
        Ok(self.get(file).unwrap().into())
    }

    fn list(&self, _: &str) -> Vec<(String, bool)> {
        ('a'..='z').take(self.0.len()).map(|letter| (format!("{letter}.wgsl"), false)).collect()
    }

    fn peek(&self, path: &str, _: usize) -> Vec<u8> {
        self.get(path).unwrap_or_default().into()
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let blocks = ShaderBlocks::from_wgsl(&String::from_utf8_lossy(input));
    for schema in blocks.iter().flat_map(ShaderBlocks::iter).flatten() {
        if schema.size() < 1 << 12 {
            assert_eq!(DynamicBlock::new(&schema).unwrap().schema(), &schema);
        }
    }

    let mut files = Pieces(input.split(|&byte| byte == b'\x0C').collect());
    let options = ReadOptions {
        defines: vec![("N".into(), "4".into()), ("Q".into(), "Q".into())],
        undefined: vec!["U".into()],
        preludes: files.get("e.wgsl").map(|_| "e.wgsl".into()).into_iter().collect(),
        packages: vec![("p".into(), String::new())],
        ..ReadOptions::default()
    };
    let shader = ubo_reflect::read(Language::Wgsl, &mut files, Input::File("a.wgsl"), &options);
    reading::check(Language::Wgsl, shader);
});
