//! The lines that lead from one file to another, and which files they enter.

use super::macros::Macros;
use super::sources::{Source, Sources};
use crate::glsl::errors::{ImportNote, Limit, Unreadable};
use crate::glsl::guess::Basis;
use crate::glsl::lex::{Kind, Token, spell};
use crate::glsl::limits;
use crate::prelude::*;
use crate::{Fault, Location, Result};

/// Whether a directive, a pragma or a call of this name is meant to bring a file in.
fn takes_a_file(name: &Token) -> bool {
    let name = name.text.to_ascii_lowercase();
    name.contains("include") || name.contains("import")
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

/// The file that `line` names, if it has the form of an engine's call, such as `Include(a.glsl)`.
/// Between braces, a call of a real function ends in `;`.
pub(super) fn called_file(line: &[Token], is_between_braces: bool) -> Option<String> {
    let has_semicolon = line.last()?.is(";");
    let [name, open, path @ .., close] = &line[..line.len() - usize::from(has_semicolon)] else {
        return None;
    };
    let is_call = name.kind == Kind::Word && open.is("(") && close.is(")") && takes_a_file(name);
    let is_one_word = is_call && path.get(1..)?.iter().all(|it| !it.after_space && !it.is(","));
    let unquoted = || (!is_between_braces || !has_semicolon).then(|| spell(path));
    is_one_word.then(|| file_name(path).or_else(unquoted))?
}

pub(super) struct Includes<'a, 'f> {
    pub sources: &'a mut Sources<'f>,
    /// The files being read, and whether an import led to each.
    pub open: Vec<(Source, bool)>,
    /// The files with `#pragma once`.
    pub once: BTreeSet<Arc<str>>,
    pub imported: BTreeSet<Arc<str>>,
    /// What may change a macro that names a file. Another file could hold anything.
    pub by_macros: Basis,
    /// Of all lines that were read.
    pub tokens: usize,
    count: usize,
    /// The last few imports that were skipped, each with whether it names a file.
    skipped: Vec<(String, bool)>,
}

impl<'a, 'f> Includes<'a, 'f> {
    pub fn new(sources: &'a mut Sources<'f>) -> Self {
        let (open, once, imported, by_macros, skipped) = Default::default();
        Includes { sources, open, once, imported, by_macros, tokens: 0, count: 0, skipped }
    }

    /// `None` unless the directive or pragma `line` brings in a file. It may still name none.
    pub fn name(&mut self, line: &[Token], macros: &mut Macros) -> Result<Option<Option<String>>> {
        let start = if line.get(1).is_some_and(|keyword| keyword.is("pragma")) { 2 } else { 1 };
        let Some([keyword, operands @ ..]) = line.get(start..) else { return Ok(None) };
        Ok(match file_name(operands) {
            _ if !takes_a_file(keyword) => None,
            None => Some(file_name(&macros.expand_aside(operands, &mut self.by_macros)?)),
            name => Some(name),
        })
    }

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

    /// Whether an `#include` of `source`, or an engine's import of it, brings its text in.
    pub fn enters(&mut self, Source { file, .. }: &Source, is_import: bool) -> Result<bool> {
        let mut entries = (0..self.open.len()).filter(|&index| self.open[index].0.file == *file);
        match (entries.next(), entries.next()) {
            _ if self.once.contains(file) => Ok(false),
            // Engines take an imported file once, with no guard.
            (first, _) if is_import => Ok(first.is_none() && self.imported.insert(file.clone())),
            // A file with a guard may be entered a second time, but never a third.
            (Some(first), Some(second)) => {
                let files = self.open[first..=second].iter().map(|(it, _)| it.shown.clone());
                Err(Unreadable::IncludeCycle { ring: files.collect() }.into())
            }
            _ => Ok(true),
        }
    }

    /// Notes an import that is skipped. Returns what ends a message about something that is missing
    /// from here on.
    pub fn skip(&mut self, line: &str, at: &Location, names_a_file: bool) -> Fault {
        self.skipped.drain(..self.skipped.len().saturating_sub(2));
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
