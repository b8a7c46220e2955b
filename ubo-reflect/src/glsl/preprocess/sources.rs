//! The files of a shader, each loaded once, however often it is included or the shader is read.

use std::rc::Rc;

use crate::files::{FoundFile, Loader, include_folders};
use crate::glsl::lex::{Token, lex};
use crate::prelude::*;
use crate::{Files, Input, Location, ReadOptions, Result};

pub(super) struct Lexed {
    pub lines: Vec<Vec<Token>>,
    /// The first `//` comment that ends in a `\`, and the lines if such comments end there.
    pub with_ended_comments: Option<(Location, Vec<Vec<Token>>)>,
    /// The macro whose `#ifndef` encloses the whole file.
    pub guard: Option<Arc<str>>,
}

#[derive(Clone)]
pub(super) struct Source {
    /// The path as it was written, for messages.
    pub shown: Arc<str>,
    /// The file's one name.
    pub file: Arc<str>,
    pub lexed: Rc<Lexed>,
}

pub struct Sources<'a> {
    pub options: &'a ReadOptions,
    /// Whether the shader is a text as it goes to the compiler, so that the host adds nothing.
    pub(super) is_final: bool,
    /// The preludes, and then the shader.
    pub(super) roots: Vec<Source>,
    loader: Loader<'a>,
    lexed: BTreeMap<Arc<str>, Rc<Lexed>>,
}

impl<'a> Sources<'a> {
    pub fn new(
        files: &'a mut dyn Files,
        input: Input<'_>,
        options: &'a ReadOptions,
    ) -> Result<Self> {
        let (loader, found, text) = Loader::start(files, input, options)?;
        let is_final = matches!(input, Input::Bytes(_));
        let mut all = Sources { options, is_final, roots: vec![], loader, lexed: BTreeMap::new() };
        let shader = all.add(found, &text)?;
        for path in &options.preludes {
            let prelude = all.open(all.loader.require(path)?)?;
            all.roots.push(prelude);
        }
        all.roots.retain(|prelude| prelude.file != shader.file);
        all.roots.push(shader);
        Ok(all)
    }

    /// The shader's path, which is empty for a text.
    pub fn path(&self) -> Arc<str> {
        self.roots[self.roots.len() - 1].shown.clone()
    }

    /// Where an include in `from` is looked for. There is no such place for a bare text.
    pub(super) fn folders<'s>(&'s self, from: &'s Source) -> Vec<&'s str> {
        let folders = include_folders(&from.shown, &self.options.include_dirs);
        if self.loader.files.is_some() { folders } else { Vec::new() }
    }

    /// The file that `from` includes as `name`, if it is there.
    pub(super) fn include(&mut self, name: &str, from: &Source) -> Result<Option<Source>> {
        // An engine may put a namespace before the path, as in `game:sky.glsl`.
        let names = [Some(name), name.split_once(':').map(|(_, path)| path)];
        let folders = self.folders(from);
        let found = names.iter().flatten().find_map(|name| self.loader.find(name, &folders));
        found.map(|found| self.open(found)).transpose()
    }

    fn open(&mut self, found: FoundFile) -> Result<Source> {
        if let Some((file, lexed)) = self.lexed.get_key_value(&*found.file) {
            let shown = found.shown.into();
            return Ok(Source { shown, file: file.clone(), lexed: lexed.clone() });
        }
        let text = self.loader.load(&found)?;
        self.add(found, &text)
    }

    fn add(&mut self, found: FoundFile, text: &str) -> Result<Source> {
        let (shown, file): (Arc<str>, Arc<str>) = (found.shown.into(), found.file.into());
        let (lines, continued) = lex(text, &shown, true)?;
        let with_ended_comments =
            continued.and_then(|first| Some((first, lex(text, &shown, false).ok()?.0)));
        let lexed = Rc::new(Lexed { guard: guard(&lines), lines, with_ended_comments });
        self.lexed.insert(file.clone(), lexed.clone());
        Ok(Source { shown, file, lexed })
    }
}

fn guard(lines: &[Vec<Token>]) -> Option<Arc<str>> {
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
