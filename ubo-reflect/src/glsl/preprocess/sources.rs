//! Finds, loads and lexes the files of one shader.
//!
//! A file may be included many times, and `doubts` may read the whole shader many times. So
//! [`GlslFiles`] outlives the readings, and lexes each file only once. An include is looked for
//! beside the file that has it, and then in the option `include_dirs`.

use std::rc::Rc;

use crate::files::{FoundFile, Loader, include_folders};
use crate::glsl::lex::{GlslToken, TokenLines, lex};
use crate::prelude::*;
use crate::{Files, Input, Location, ReadOptions, Result};

/// The tokens of one file.
pub(super) struct Lexed {
    /// The lines, where a `//` comment that ends in a `\` takes in the next line.
    pub lines: TokenLines,
    /// If the file has such a comment: the location of the first, and the lines as they are for a
    /// compiler that ends those comments at the line break.
    pub with_ended_comments: Option<(Location, TokenLines)>,
    /// The macro whose `#ifndef` encloses the whole file.
    pub guard: Option<Arc<str>>,
}

/// A file, as one include or option named it. It is cheap to clone.
#[derive(Clone)]
pub(super) struct GlslFile {
    /// The path as it was written, for messages.
    pub shown: Arc<str>,
    /// The canonical path, which is the same however the file was reached.
    pub file: Arc<str>,
    pub lexed: Rc<Lexed>,
}

/// All files of one shader that have been loaded so far.
pub struct GlslFiles<'a> {
    pub options: &'a ReadOptions,
    /// Whether the shader is a text as it goes to the compiler, so that the host adds nothing.
    pub(super) is_final: bool,
    /// The files that a reading starts from: the preludes, and then the shader itself.
    pub(super) roots: Vec<GlslFile>,
    loader: Loader<'a>,
    /// The tokens of each file, by its canonical path.
    lexed: BTreeMap<Arc<str>, Rc<Lexed>>,
}

impl<'a> GlslFiles<'a> {
    /// Loads the shader and its preludes. Included files are loaded when a reading meets them.
    pub fn new(
        files: &'a mut dyn Files,
        input: Input<'_>,
        options: &'a ReadOptions,
    ) -> Result<Self> {
        let (loader, found, text) = Loader::start(files, input, options)?;
        let is_final = matches!(input, Input::Bytes(_));
        let mut sources =
            GlslFiles { options, is_final, roots: vec![], loader, lexed: BTreeMap::new() };
        let shader = sources.add(found, &text)?;
        for path in &options.preludes {
            let prelude = sources.open(sources.loader.require(path)?)?;
            sources.roots.push(prelude);
        }
        // A shader that is also listed as a prelude is read only once.
        sources.roots.retain(|prelude| prelude.file != shader.file);
        sources.roots.push(shader);
        Ok(sources)
    }

    /// The shader's path, which is empty if the shader was passed as a string.
    pub fn path(&self) -> Arc<str> {
        self.roots[self.roots.len() - 1].shown.clone()
    }

    /// The folders in which an include in `from` is looked for. There are none for a string whose
    /// options name no file or folder.
    pub(super) fn folders<'s>(&'s self, from: &'s GlslFile) -> Vec<&'s str> {
        let folders = include_folders(&from.shown, &self.options.include_dirs);
        if self.loader.files.is_some() { folders } else { Vec::new() }
    }

    /// The file that `from` includes as `name`, if it is there.
    pub(super) fn include(&mut self, name: &str, from: &GlslFile) -> Result<Option<GlslFile>> {
        // An engine may put a namespace before the path, as in `game:sky.glsl`.
        let names = [Some(name), name.split_once(':').map(|(_, path)| path)];
        let folders = self.folders(from);
        let found = names.iter().flatten().find_map(|name| self.loader.find(name, &folders));
        found.map(|found| self.open(found)).transpose()
    }

    /// Loads and lexes `found`, unless that has been done before.
    fn open(&mut self, found: FoundFile) -> Result<GlslFile> {
        if let Some((file, lexed)) = self.lexed.get_key_value(&*found.file) {
            let shown = found.shown.into();
            return Ok(GlslFile { shown, file: file.clone(), lexed: lexed.clone() });
        }
        let text = self.loader.load(&found)?;
        self.add(found, &text)
    }

    /// Lexes `text`, and keeps the tokens as those of the file `found`.
    fn add(&mut self, found: FoundFile, text: &str) -> Result<GlslFile> {
        let (shown, file): (Arc<str>, Arc<str>) = (found.shown.into(), found.file.into());
        let (lines, continued) = lex(text, &shown, true)?;
        let with_ended_comments =
            continued.and_then(|first| Some((first, lex(text, &shown, false).ok()?.0)));
        let lexed = Rc::new(Lexed { guard: guard(&lines), lines, with_ended_comments });
        self.lexed.insert(file.clone(), lexed.clone());
        Ok(GlslFile { shown, file, lexed })
    }
}

/// The macro of the file's include guard: an `#ifndef` or `#if !defined` on the first line, whose
/// first branch ends on the last line.
fn guard(lines: &[Vec<GlslToken>]) -> Option<Arc<str>> {
    let words = lines.first()?.iter().filter(|token| !token.is_any(&["(", ")"]));
    let words: Vec<&str> = words.map(|token| &*token.text).collect();
    let (["#", "ifndef", name] | ["#", "if", "!", "defined", name]) = words[..] else {
        return None;
    };

    let mut depth = 0;
    let branch_end = lines.iter().position(|line| {
        let is = |keywords| line[0].is("#") && line.get(1).is_some_and(|it| it.is_any(keywords));
        depth += isize::from(is(&["if", "ifdef", "ifndef"])) - isize::from(is(&["endif"]));
        depth == 0 || depth == 1 && is(&["else", "elif"])
    });
    (branch_end? + 1 == lines.len()).then(|| name.into())
}
