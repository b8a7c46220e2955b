//! Reads shaders for the tests.

use ubo_layout::Language;
use ubo_reflect::{Cures, Disk, Fault, Files, Input, ReadOptions, Shader, Wanted};

/// The error is worded for the macros.
pub type Result<T> = std::result::Result<T, String>;

struct Memory<'a>(pub &'a [(&'a str, &'a str)]);

impl Files for Memory<'_> {
    fn locate(&self, path: &str) -> Option<String> {
        self.0.iter().any(|(name, _)| *name == path).then(|| path.into())
    }

    fn load(&mut self, file: &str, limit: usize) -> std::io::Result<Vec<u8>> {
        let (_, text) = self.0.iter().find(|(name, _)| *name == file).unwrap();
        Ok(text.bytes().take(limit).collect())
    }
}

pub fn worded(fault: Fault) -> String {
    fault.worded(Cures::MACROS).to_string()
}

/// Each of `words` is `NAME=value` for `defines`, `!NAME` for `undefined`, or a folder to include.
pub fn options(words: &str) -> ReadOptions {
    let mut options = ReadOptions::default();
    for word in words.split_whitespace() {
        match (word.split_once('='), word.strip_prefix('!')) {
            (Some((name, value)), _) => options.defines.push((name.into(), value.into())),
            (_, Some(name)) => options.undefined.push(name.into()),
            _ => options.include_dirs.push(word.into()),
        }
    }
    options
}

/// The members of block `name`, as in `float[4] x@3` for one on line 3.
pub fn describe(shader: Result<Shader>, name: &str) -> Result<String> {
    let shader = shader?;
    let found = shader
        .blocks
        .iter()
        .find(|block| *block.name == *name)
        .ok_or_else(|| worded(shader.missing(Wanted::named(name))))?;
    let block = found.block.clone().map_err(worded)?;
    let members = block.members.iter();
    let each = members.map(|member| {
        format!("{} {}@{}", member.ty.name(Language::Glsl), member.name, member.at.line)
    });
    Ok(each.collect::<Vec<_>>().join(", "))
}

/// The block `name` of a file in tests/shaders.
pub fn file(path: &str, name: &str, words: &str) -> Result<String> {
    let path = format!("../tests/shaders/{path}");
    let shader = ubo_reflect::read_file(&mut Disk::default(), &path, &options(words));
    describe(shader.map_err(worded), name)
}

/// The block `B` of a text that is in no file.
pub fn text(source: &str) -> Result<String> {
    let (files, input) = (&mut Memory(&[]), Input::Bytes(source.as_bytes()));
    describe(ubo_reflect::read(Language::Glsl, files, input, &options("")).map_err(worded), "B")
}

/// The first of `files` is the shader.
pub fn shader_with(files: &[(&str, &str)], options: &ReadOptions) -> Result<Shader> {
    let input = Input::File(files[0].0);
    ubo_reflect::read(Language::Glsl, &mut Memory(files), input, options).map_err(worded)
}

/// `QUALITY` has a Rust constant's name for its value.
pub fn shader(files: &[(&str, &str)]) -> Result<Shader> {
    shader_with(files, &options("HOST=2 REAL=float QUALITY=QUALITY MODE=FAST lib"))
}

pub fn read_with(source: &str, words: &str) -> Result<String> {
    describe(shader_with(&[("a.frag", source)], &options(words)), "B")
}

/// The type of the one member of the block that follows `before`.
#[track_caller]
pub fn type_after(before: &str, member: &str) -> String {
    let members = read(&format!("{before}\nuniform B {{ {member}; }};")).unwrap();
    members.split(' ').next().unwrap().into()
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
