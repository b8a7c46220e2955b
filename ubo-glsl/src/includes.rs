//! The files of a shader, and the directives that lead from one to another.

use crate::lex::{Kind, Token, lex, spell};
use crate::prelude::*;
use crate::preprocess::Preprocessor;
use crate::{Files, Result, limits};

pub(crate) type Lines = Rc<Vec<Vec<Token>>>;

#[derive(Clone)]
pub(crate) struct Source {
    /// The path as it was written, for messages.
    pub shown: Rc<str>,
    /// The file's one name.
    pub file: Rc<str>,
    pub lines: Lines,
}

/// Loads each file once, however often it is included or the shader is read.
pub(crate) struct Sources<'a> {
    /// `None` for a text.
    files: Option<&'a mut dyn Files>,
    lexed: BTreeMap<Rc<str>, Lines>,
    bytes: usize,
}

impl<'a> Sources<'a> {
    pub fn new(files: Option<&'a mut dyn Files>) -> Self {
        Sources { files, lexed: BTreeMap::new(), bytes: 0 }
    }

    pub fn open(&mut self, shown: &str, file: String) -> Result<Source> {
        let shown = shown.replace('\\', "/");
        match (self.lexed.get_key_value(&*file), &mut self.files) {
            (Some((file, lines)), _) => {
                Ok(Source { shown: shown.into(), file: file.clone(), lines: lines.clone() })
            }
            (None, files) => {
                let bytes = files
                    .as_mut()
                    .map_or(Ok(Vec::new()), |files| files.load(&file, limits::SOURCE_BYTES + 1));
                self.add(
                    &shown,
                    file,
                    &bytes.map_err(|error| format!("cannot read {shown}: {error}"))?,
                )
            }
        }
    }

    pub fn add(&mut self, shown: &str, file: String, bytes: &[u8]) -> Result<Source> {
        let name = if shown.is_empty() { "this text" } else { shown };
        self.bytes += bytes.len();
        if self.bytes > limits::SOURCE_BYTES {
            let limit = limits::SOURCE_BYTES >> 20;
            return Err(format!(
                "with {name}, the shader is past the size limit of {limit} MiB: move the blocks to a file of their own"
            ));
        }
        if bytes.len() > 8 && bytes[..4].contains(&0) {
            return Err(format!(
                "{name} starts with NUL bytes, as UTF-16 and SPIR-V do: save it as UTF-8 text"
            ));
        }
        let (shown, file): (Rc<str>, Rc<str>) = (shown.into(), file.into());
        let lines = Rc::new(lex(&String::from_utf8_lossy(bytes), &shown)?);
        self.lexed.insert(file.clone(), lines.clone());
        Ok(Source { shown, file, lines })
    }
}

/// The file that `operands` name in quotes or brackets, perhaps inside parentheses.
fn file_name(operands: &[Token]) -> Option<String> {
    let operands = &operands[operands.iter().position(|token| !token.is("("))?..];
    let name = match operands[0].text.as_bytes() {
        [b'"', _, ..] => operands[0].text.trim_matches('"').into(),
        [b'<' | b'\'', ..] => String::from(spell(operands)[1..].split_once(['>', '\''])?.0),
        _ => return None,
    };
    Some(name.replace('\\', "/"))
}

impl Preprocessor<'_, '_> {
    /// Follows a directive whose name holds `include` or `import`. An engine finds files in its own
    /// way, so only GLSL's own `#include` has to be found.
    pub(crate) fn include(&mut self, line: &[Token], operands: &[Token]) -> Result<()> {
        let at = &line[0].at;
        let is_standard = line[1].is("include");
        let Some(name) = file_name(operands) else {
            self.mark(Kind::Import, line);
            return Ok(());
        };
        self.includes += 1;
        if self.includes > limits::INCLUDES {
            let limit = limits::INCLUDES;
            return Err(format!(
                "the `#include` at {at} is past the limit of {limit}: add `#pragma once` to the files"
            ));
        }
        let beside = self
            .open
            .last()
            .and_then(|(source, _)| source.shown.rsplit_once('/'))
            .map_or("", |(folder, _)| folder);
        let folders = || {
            [beside]
                .into_iter()
                .chain(self.host.include_dirs.iter().map(|folder| folder.trim_end_matches('/')))
        };
        let found = folders().find_map(|folder| {
            // Engines write "/lib/a.glsl" for a file under one of their own folders.
            let path =
                [folder, if folder.is_empty() { "" } else { "/" }, name.trim_start_matches('/')]
                    .concat();
            Some((self.sources.files.as_ref()?.locate(&path)?, path))
        });
        let message = match (found, is_standard, &self.sources.files) {
            (Some((file, shown)), ..) => return self.enter(&shown, file, line),
            (None, false, _) => {
                self.mark(Kind::Import, line);
                return Ok(());
            }
            (None, true, None) => format!(
                "{at} includes {name:?}, but no file is opened for a text: pass the text with its includes \
                 filled in, as it goes to `glShaderSource`"
            ),
            (None, true, Some(_)) => format!(
                "cannot find {name:?}, which {at} includes, in `{}`: add its folder to `include_dirs(...)`",
                folders()
                    .map(|folder| if folder.is_empty() { "." } else { folder })
                    .collect::<Vec<_>>()
                    .join("`, `")
            ),
        };
        self.fault(line, &message);
        Ok(())
    }

    fn enter(&mut self, shown: &str, file: String, line: &[Token]) -> Result<()> {
        let is_import = !line[1].is("include");
        let entries: Vec<usize> =
            (0..self.open.len()).filter(|&index| *self.open[index].0.file == *file).collect();
        // Engines take an imported file once, with no guard.
        if self.once.contains(&*file) || is_import && !entries.is_empty() {
            return Ok(());
        }
        // A file with a guard may be entered a second time, but never a third.
        if let [first, second, ..] = entries[..] {
            let chain: Vec<&str> =
                self.open[first..=second].iter().map(|(source, _)| &*source.shown).collect();
            return Err(format!(
                "the includes form a cycle, {}: break it, or add `#pragma once`",
                chain.join(" -> ")
            ));
        }
        if self.open.len() > limits::INCLUDE_DEPTH {
            let at = &line[0].at;
            let limit = limits::INCLUDE_DEPTH;
            return Err(format!(
                "the `#include` at {at} is past the depth limit of {limit}: flatten the files"
            ));
        }
        let source = self.sources.open(shown, file)?;
        if is_import && !self.imported.insert(source.file.clone()) {
            return Ok(());
        }
        self.read_file(&source, is_import || self.is_imported())
    }
}

/// Ends a message about something that is missing, after these imports were skipped.
pub(crate) fn skipped_note(imports: &[&Token]) -> String {
    let each = imports
        .iter()
        .rev()
        .take(3)
        .rev()
        .map(|import| format!("`{}` at {}", import.text, import.at));
    let list = each.collect::<Vec<_>>().join(" or ");
    match imports.first() {
        None => String::new(),
        Some(first) if first.at.file.is_empty() => {
            format!(
                ". It may come from {list}, which was skipped: pass the text with that filled in"
            )
        }
        Some(_) => format!(
            ". It may come from {list}, whose file was not found: add its folder to `include_dirs(...)`"
        ),
    }
}
