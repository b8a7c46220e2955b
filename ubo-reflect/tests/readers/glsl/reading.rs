//! Helpers that read GLSL from memory, and describe a block's members or the error as a string.

use ubo_layout::Language;
use ubo_reflect::{Cures, Disk, Fault, Files, Input, ReadOptions, Shader, Wanted};

/// The error is the message, as the macros would word it.
pub type WordedResult<T> = std::result::Result<T, String>;

/// The path and the text of each file.
struct FilesInMemory<'a>(&'a [(&'a str, &'a str)]);

impl Files for FilesInMemory<'_> {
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

/// The options that `words` spell. Each word is `NAME=value` for a define, `!NAME` for a name that
/// is undefined, or else a folder for includes.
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
pub fn describe(shader: WordedResult<Shader>, name: &str) -> WordedResult<String> {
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

/// The members of the block `name` of a file in tests/shaders, with the [`options`] of `words`.
pub fn file(path: &str, name: &str, words: &str) -> WordedResult<String> {
    let path = format!("../tests/shaders/{path}");
    let shader = ubo_reflect::read_file(&mut Disk::default(), &path, &options(words));
    describe(shader.map_err(worded), name)
}

/// The members of the block `B` of a text that is in no file.
pub fn text(source: &str) -> WordedResult<String> {
    let (files, input) = (&mut FilesInMemory(&[]), Input::Bytes(source.as_bytes()));
    describe(ubo_reflect::read(Language::Glsl, files, input, &options("")).map_err(worded), "B")
}

/// Reads the first of `files`, which may include the others.
pub fn shader_with(files: &[(&str, &str)], options: &ReadOptions) -> WordedResult<Shader> {
    let input = Input::File(files[0].0);
    ubo_reflect::read(Language::Glsl, &mut FilesInMemory(files), input, options).map_err(worded)
}

/// Reads the first of `files` with a few defines that many tests use. The value of `QUALITY` is a
/// common mistake: the name of a Rust constant, in place of its value.
pub fn shader(files: &[(&str, &str)]) -> WordedResult<Shader> {
    shader_with(files, &options("HOST=2 REAL=float QUALITY=QUALITY MODE=FAST lib"))
}

/// The members of the block `B` of a file with this text, with the [`options`] of `words`.
pub fn read_with(source: &str, words: &str) -> WordedResult<String> {
    describe(shader_with(&[("a.frag", source)], &options(words)), "B")
}

/// The type of the one member of the block that follows `before`.
#[track_caller]
pub fn type_after(before: &str, member: &str) -> String {
    let members = read(&format!("{before}\nuniform B {{ {member}; }};")).unwrap();
    members.split(' ').next().unwrap().into()
}

/// The members of the block `B` of [`shader`].
pub fn read_files(files: &[(&str, &str)]) -> WordedResult<String> {
    describe(shader(files), "B")
}

/// The members of the block `B` of a file a.frag with this text, with the defines of [`shader`].
pub fn read(source: &str) -> WordedResult<String> {
    read_files(&[("a.frag", source)])
}

#[track_caller]
pub fn assert_refused(outcome: WordedResult<String>, phrases: &[&str]) {
    let error = outcome.unwrap_err();
    assert!(phrases.iter().all(|phrase| error.contains(phrase)), "{phrases:?}: {error}");
}
