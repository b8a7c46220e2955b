//! Recognises the lines that bring in another file, and decides whether to enter that file.
//!
//! Besides `#include`, engines have forms of their own, which are called *imports* here. Any
//! directive, pragma or call with `include` or `import` in its name counts:
//!
//! ```glsl
//! #include "lights.glsl"          // entered each time, unless the file has `#pragma once`
//! #moj_import <fog.glsl>          // imports: each file is entered once
//! #pragma import("noise.glsl")
//! Include(sky.glsl)
//! ```
//!
//! [`Includes`] also counts files and tokens against the limits, and remembers the imports that
//! were skipped, so that a later error can point to them. `sources` finds and loads the files.

use super::macros::Macros;
use super::sources::{GlslFile, GlslFiles};
use crate::glsl::errors::{GlslError, ImportNote, Limit};
use crate::glsl::guess::Basis;
use crate::glsl::lex::{GlslToken, TokenKind, spell};
use crate::glsl::limits;
use crate::prelude::*;
use crate::{Fault, Location, Result};

/// How many of the latest skipped imports a message lists.
const LISTED_IMPORTS: usize = 3;

/// Whether a directive, a pragma or a call of this name is meant to bring a file in.
fn takes_a_file(name: &GlslToken) -> bool {
    let name = name.text.to_ascii_lowercase();
    name.contains("include") || name.contains("import")
}

/// The file that `operands` name in quotes or brackets, perhaps inside parentheses.
fn file_name(operands: &[GlslToken]) -> Option<String> {
    let operands = &operands[operands.iter().position(|token| !token.is("("))?..];
    let name = match operands[0].text.as_bytes() {
        [b'"', _, ..] => operands[0].text.trim_matches('"').into(),
        [b'<' | b'\'', ..] => String::from(spell(operands)[1..].split_once(['>', '\''])?.0),
        _ => return None,
    };
    Some(name.replace('\\', "/"))
}

/// The file that `line` names, if the line has the form of an engine's call, such as
/// `Include(a.glsl)`.
///
/// Between braces, a line like `includeFog(color);` calls a real function. So there a call that
/// ends in `;` names a file only if the name is quoted.
pub(super) fn called_file(line: &[GlslToken], is_between_braces: bool) -> Option<String> {
    let has_semicolon = line.last()?.is(";");
    let [name, open, path @ .., close] = &line[..line.len() - usize::from(has_semicolon)] else {
        return None;
    };
    let is_call =
        name.kind == TokenKind::Word && open.is("(") && close.is(")") && takes_a_file(name);
    let is_one_word = is_call && path.get(1..)?.iter().all(|it| !it.after_space && !it.is(","));
    let unquoted = || (!is_between_braces || !has_semicolon).then(|| spell(path));
    is_one_word.then(|| file_name(path).or_else(unquoted))?
}

/// The files that one reading has entered or skipped so far.
pub(super) struct Includes<'a, 'f> {
    pub sources: &'a mut GlslFiles<'f>,
    /// The files that are being read, outermost first, each with whether an import led to it.
    pub open: Vec<(GlslFile, bool)>,
    /// The files that have said `#pragma once`.
    pub once: BTreeSet<Arc<str>>,
    /// The files that an import has entered.
    pub imported: BTreeSet<Arc<str>>,
    /// The questions that could change a macro which names a file, as in `#include HEADER`. Another
    /// file could hold anything, so these concern every declaration.
    pub by_macros: Basis,
    /// The number of tokens in all lines that were read.
    pub tokens: usize,
    /// The number of includes and imports that were met.
    count: usize,
    /// The last few imports that were skipped, each with whether it names a file.
    skipped: Vec<(String, bool)>,
}

impl<'a, 'f> Includes<'a, 'f> {
    pub fn new(sources: &'a mut GlslFiles<'f>) -> Self {
        let (open, once, imported, by_macros, skipped) = Default::default();
        Includes { sources, open, once, imported, by_macros, tokens: 0, count: 0, skipped }
    }

    /// The file that the directive or pragma `line` brings in. Returns `None` if it is no include
    /// or import, and `Some(None)` if it is one but names no file, as with `#import lighting`.
    pub fn name(
        &mut self,
        line: &[GlslToken],
        macros: &mut Macros,
    ) -> Result<Option<Option<String>>> {
        let start = if line.get(1).is_some_and(|keyword| keyword.is("pragma")) { 2 } else { 1 };
        let Some([keyword, operands @ ..]) = line.get(start..) else { return Ok(None) };
        Ok(match file_name(operands) {
            _ if !takes_a_file(keyword) => None,
            None => Some(file_name(&macros.expand_aside(operands, &mut self.by_macros)?)),
            name => Some(name),
        })
    }

    /// Counts `count` more tokens against the limit.
    pub fn count_tokens(&mut self, count: usize, at: &Location) -> Result<()> {
        self.tokens += count;
        if self.tokens > limits::TOKENS { Err(Limit::Tokens.at(at)) } else { Ok(()) }
    }

    /// Counts an include against the limits.
    pub fn count(&mut self, at: &Location) -> Result<()> {
        self.count += 1;
        match self.count > limits::INCLUDES {
            true => Err(Limit::Includes.at(at)),
            false if self.open.len() > limits::INCLUDE_DEPTH => Err(Limit::IncludeDepth.at(at)),
            false => Ok(()),
        }
    }

    /// Whether an `#include` of this file, or an import of it, brings its text in. Fails on a cycle
    /// of `#include`s.
    pub fn enters(&mut self, GlslFile { file, .. }: &GlslFile, is_import: bool) -> Result<bool> {
        let mut open_at = (0..self.open.len()).filter(|&index| self.open[index].0.file == *file);
        match (open_at.next(), open_at.next()) {
            _ if self.once.contains(file) => Ok(false),
            // Engines take an imported file once, with no guard.
            (first, _) if is_import => Ok(first.is_none() && self.imported.insert(file.clone())),
            // A file may include itself once, since a guard then switches its text off. If it is
            // open twice already, no guard has stopped it.
            (Some(first), Some(second)) => {
                let files = self.open[first..=second].iter().map(|(it, _)| it.shown.clone());
                Err(GlslError::IncludeCycle { ring: files.collect() }.into())
            }
            _ => Ok(true),
        }
    }

    /// Notes that the import `line` is skipped. Returns the sentence to append, from here on, to
    /// any message about something that is missing.
    pub fn skip(&mut self, line: &str, at: &Location, names_a_file: bool) -> Fault {
        self.skipped.drain(..self.skipped.len().saturating_sub(LISTED_IMPORTS - 1));
        self.skipped.push((format!("`{line}` at {at}"), names_a_file));
        let list = self.skipped.iter().map(|(text, _)| &**text).collect::<Vec<_>>().join(" or ");
        match self.skipped.iter().any(|(_, names_a_file)| *names_a_file) {
            _ if at.file.is_empty() => ImportNote::InText { list },
            true => ImportNote::NotFound { list },
            false => ImportNote::NamesNoFile { list },
        }
        .into()
    }
}
