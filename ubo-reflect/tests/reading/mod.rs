//! Helpers of the shader reader's tests.

#![allow(dead_code)]

use ubo_layout::Language;
use ubo_reflect::{Files, Input, Options, Shader, Wanted};

/// The error is worded for the macros.
pub type Result<T> = std::result::Result<T, String>;

/// The first is the shader.
pub struct Memory<'a>(pub &'a [(&'a str, &'a str)]);

impl Files for Memory<'_> {
    fn locate(&self, path: &str) -> Option<String> {
        self.0.iter().any(|(name, _)| *name == path).then(|| path.into())
    }

    fn load(&mut self, file: &str, limit: usize) -> std::io::Result<Vec<u8>> {
        let (_, text) = self.0.iter().find(|(name, _)| *name == file).unwrap();
        Ok(text.bytes().take(limit).collect())
    }
}

pub fn glsl(files: &mut dyn Files, path: &str, options: &Options) -> Result<Shader> {
    Ok(ubo_reflect::read(Language::Glsl, files, Input::File(path), options)?)
}

/// The members of block `name`, as in `float[4] x@3` for one on line 3.
pub fn describe(shader: Result<Shader>, name: &str) -> Result<String> {
    let shader = shader?;
    let found = shader
        .blocks
        .iter()
        .find(|block| *block.name == *name)
        .ok_or_else(|| shader.missing(Wanted::named(name)))?;
    let block = found.block.clone()?;
    let members = block.members.iter();
    let each = members.map(|member| {
        format!("{} {}@{}", member.ty.name(Language::Glsl), member.name, member.at.line)
    });
    Ok(each.collect::<Vec<_>>().join(", "))
}

/// Reads with `HOST` as 2, `REAL` as `float`, `QUALITY` as a Rust constant's name, and `MODE` as `FAST`.
pub fn shader(files: &[(&str, &str)]) -> Result<Shader> {
    let defines = [("HOST", "2"), ("REAL", "float"), ("QUALITY", "QUALITY"), ("MODE", "FAST")];
    let defines = defines.map(|(name, value)| (name.into(), value.into())).into();
    let options = Options { defines, include_dirs: vec!["lib".into()], ..Options::default() };
    glsl(&mut Memory(files), files[0].0, &options)
}

pub fn read_files(files: &[(&str, &str)]) -> Result<String> {
    describe(shader(files), "B")
}

pub fn read(source: &str) -> Result<String> {
    read_files(&[("a.frag", source)])
}

#[track_caller]
pub fn assert_refused(outcome: Result<String>, parts: &[&str]) {
    let error = outcome.unwrap_err();
    assert!(parts.iter().all(|part| error.contains(part)), "{parts:?}: {error}");
}
