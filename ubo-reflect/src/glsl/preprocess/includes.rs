//! The directives that lead from one file to another.

use super::Preprocessor;
use crate::files::{Found, include_folders, list_folders};
use crate::glsl::lex::{Kind, Token, spell};
use crate::glsl::{Result, limits};

/// Whether a directive, a pragma or a call of this name is meant to bring a file in.
pub(super) fn takes_a_file(name: &str) -> bool {
    let holds = |word: &str| {
        name.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    };
    holds("include") || holds("import")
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
    pub(super) fn include(&mut self, line: &[Token], operands: &[Token]) -> Result<()> {
        let name = match file_name(operands) {
            None => file_name(&self.macros.expand(operands.to_vec(), false, 0)?),
            name => name,
        };
        match name {
            Some(name) => self.follow(line, &name),
            None => {
                self.skip_import(Kind::NamelessImport, line);
                Ok(())
            }
        }
    }

    /// Follows `line` if it is an engine's call, such as `Include(lib/a.glsl)`. Between braces, a real
    /// call ends in `;` or lies inside a statement.
    pub(super) fn include_call(&mut self, line: &[Token]) -> Result<bool> {
        let (call, has_semicolon) = match line {
            [call @ .., last] if last.is(";") => (call, true),
            _ => (line, false),
        };
        let [name, open, path @ .., close] = call else { return Ok(false) };
        let is_call =
            name.kind == Kind::Word && open.is("(") && close.is(")") && takes_a_file(&name.text);
        let is_one_word = !path.is_empty()
            && path.iter().skip(1).all(|token| !token.after_space && !token.is(","));
        if !is_call
            || !is_one_word
            || !self.is_between_statements
            || self.macros.is_defined(&name.text)
        {
            return Ok(false);
        }
        match file_name(path) {
            Some(name) => self.follow(line, &name)?,
            None if self.braces > 0 && has_semicolon => return Ok(false),
            None => self.follow(line, &spell(path))?,
        }
        Ok(true)
    }

    fn skip_import(&mut self, kind: Kind, line: &[Token]) {
        let token = self.mark(kind, line);
        if self.first_skipped.is_none() {
            self.first_skipped = Some(skipped_note(&[&token]).into());
        }
    }

    fn follow(&mut self, line: &[Token], name: &str) -> Result<()> {
        let at = &line[0].at;
        let is_standard = line[1].is("include");
        self.includes += 1;
        if self.includes > limits::INCLUDES {
            let limit = limits::INCLUDES;
            return Err(format!(
                "the `#include` at {at} is past the limit of {limit}: add `#pragma once` to the files"
            ));
        }
        let beside = self.open.last().map_or("", |(source, _)| &source.shown);
        let folders = include_folders(beside, &self.host.include_dirs);
        // An engine may put a namespace before the path, as in `game:sky.glsl`.
        let names = [Some(name), name.split_once(':').map(|(_, path)| path)];
        let found =
            names.iter().flatten().find_map(|name| self.sources.loader.find(name, &folders));
        let message = match (found, is_standard, self.sources.loader.files.is_some()) {
            (Some(found), ..) => return self.enter(found, line),
            (None, false, _) => {
                self.skip_import(Kind::Import, line);
                return Ok(());
            }
            (None, true, false) => format!(
                "{at} includes {name:?}, but no file is opened for a text: pass the text with its includes \
                 filled in, as it goes to `glShaderSource`"
            ),
            (None, true, true) => format!(
                "cannot find {name:?}, which {at} includes, in {}: add its folder to `include_dirs(...)`",
                list_folders(&folders)
            ),
        };
        self.fault(Kind::Fault, line, &message);
        Ok(())
    }

    fn enter(&mut self, found: Found, line: &[Token]) -> Result<()> {
        let file = &*found.file;
        let is_import = !line[1].is("include");
        let entries: Vec<usize> =
            (0..self.open.len()).filter(|&index| *self.open[index].0.file == *file).collect();
        // Engines take an imported file once, with no guard.
        if self.once.contains(file) || is_import && !entries.is_empty() {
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
        let source = self.sources.open(found)?;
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
        Some(_)
            if imports.iter().rev().take(3).all(|import| import.kind == Kind::NamelessImport) =>
        {
            format!(". The engine may define it at {list}, which names no file")
        }
        Some(_) => format!(
            ". It may come from {list}, whose file was not found: add its folder to `include_dirs(...)`"
        ),
    }
}
