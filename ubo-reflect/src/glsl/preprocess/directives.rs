//! The preprocessor's main loop. It goes through each file line by line, and sends each line to one
//! of four handlers:
//!
//! - a conditional directive goes to `conditions`;
//! - any other line that is switched off goes to the skimmer in `off_text`;
//! - any other directive is carried out here, and an include starts the loop on its file;
//! - ordinary text is collected, and each token is marked with the questions that it rests on.

use super::conditions::OpenGlslIf;
use super::includes::called_file;
use super::output::{ErrorDirective, Preprocessed, SkippedDirective};
use super::sources::{GlslFile, GlslFiles};
use super::state::Preprocessor;
use crate::Result;
use crate::files::list_tried_paths;
use crate::glsl::errors::{GlslError, Unknown};
use crate::glsl::guess::{Guess, Guesses, Trace};
use crate::glsl::lex::{GlslToken, TokenKind, spell};
use crate::prelude::*;

/// The pragmas that are known to stand for no text. An engine might replace any other with members.
const HARMLESS_PRAGMAS: [&str; 8] =
    ["optimize", "optionNV", "debug", "STDGL", "region", "endregion", "mark", "warning"];

/// Preprocesses the preludes and the shader once, with the `reversed` guesses taken the other way.
pub fn preprocess(
    sources: &mut GlslFiles<'_>,
    reversed: &BTreeSet<Guess>,
    is_vulkan: bool,
) -> Result<(Preprocessed, Guesses)> {
    let roots = sources.roots.clone();
    let mut preprocessor = Preprocessor::new(sources, reversed, is_vulkan)?;
    roots.iter().try_for_each(|root| preprocessor.read_file(root, false))?;
    preprocessor.finish()
}

impl Preprocessor<'_, '_> {
    /// Reads the lines of `source`. `is_imported` says whether an engine's import led to it,
    /// directly or through other files.
    fn read_file(&mut self, source: &GlslFile, is_imported: bool) -> Result<()> {
        let ends_comments = self.conditions.guesses.reversed.contains(&Guess::CommentsContinue);
        let lines = match &source.lexed.with_ended_comments {
            Some((_, lines)) if ends_comments => lines,
            _ => &source.lexed.lines,
        };

        self.includes.open.push((source.clone(), is_imported));
        let mut open: Vec<OpenGlslIf<'_>> = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let Preprocessor { conditions, macros, includes, skimmer, trace, .. } = self;
            includes.count_tokens(line.len(), &line[0].at)?;
            let is_directive = line[0].is("#");
            // If switched-off text ends in the middle of a statement, it may be qualifiers for the
            // declaration that follows. So that declaration rests on the same conditions.
            if is_directive && skimmer.interrupt() {
                trace.own.add(&trace.under);
            }
            if is_directive && conditions.follow(line, &mut open, macros, trace)? {
                continue;
            }
            match open.last().and_then(|last| last.off.as_ref()) {
                Some(reason) => skimmer.line(line, (reason, &trace.under), macros, includes)?,
                None if is_directive => self.directive(line, lines.get(index + 1), source)?,
                None => self.add_text(line, source, is_imported)?,
            }
        }
        self.includes.open.pop();

        // A comment that may or may not hide the next line could change anything.
        if let (Some((at, _)), false) = (&source.lexed.with_ended_comments, self.joins_lines) {
            let unknown = Unknown::Comment { at: at.clone() };
            let everywhere = &mut self.output.everywhere;
            self.conditions.guesses.ask(Guess::CommentsContinue, unknown, everywhere);
        }
        let Some(OpenGlslIf { opening, .. }) = open.last() else { return Ok(()) };
        let (what, at) = (format!("`{}`", spell(opening)), opening[0].at.clone());
        Err(GlslError::Open { what, at, ends: "ends", end: "#endif" }.into())
    }

    /// Adds a line of ordinary text that is switched on, unless it is an engine's call that imports
    /// a file.
    fn add_text(&mut self, line: &[GlslToken], source: &GlslFile, is_imported: bool) -> Result<()> {
        let may_be_call = !self.is_in_statement && !self.macros.is_defined(&line[0].text);
        if let Some(name) = may_be_call.then(|| called_file(line, self.open_braces > 0)).flatten() {
            return self.include(line, Some(name), source);
        }

        for (index, token) in line.iter().enumerate() {
            // A constant is a default too, as in `#ifndef N` and `const int N = 4;`.
            if token.is("=") && line[0].is("const") {
                self.conditions.answer(&line[index - 1].text, false, &mut self.trace.under);
            }
            self.open_braces += isize::from(token.is("{")) - isize::from(token.is("}"));
            self.is_in_statement = !token.is_any(&[";", "{", "}"]);

            // This token takes the questions that have gathered. The next starts with only those of
            // the enclosing conditions.
            let next = Trace { under: self.trace.under.clone(), ..Trace::default() };
            let mut token =
                GlslToken { trace: std::mem::replace(&mut self.trace, next), ..token.clone() };
            token.at.is_imported = is_imported;
            self.unexpanded.push(token);
        }
        Ok(())
    }

    /// Carries out any directive but the conditional ones. `next` is the line after it, and `from`
    /// is its file. A directive that GLSL lacks is taken to be an engine's own.
    fn directive(
        &mut self,
        line: &[GlslToken],
        next: Option<&Vec<GlslToken>>,
        from: &GlslFile,
    ) -> Result<()> {
        let [GlslToken { at, .. }, keyword, operands @ ..] = line else { return Ok(()) };
        match (&*keyword.text, operands) {
            ("define", [name, definition @ ..]) => self.define(name, definition, next)?,
            ("undef", [GlslToken { text: name, .. }, ..]) => {
                self.from_host.remove(name);
                self.conditions.undefined.insert(name.clone());
                self.set(name, None)?;
            }
            ("version", [number @ GlslToken { kind: TokenKind::Number, .. }, profile @ ..]) => {
                // Only the shader's own file can start a stage, and no prelude or included file.
                if self.includes.open.len() == 1 && from.shown == self.includes.sources.path() {
                    self.start_stage(line)?;
                }
                self.set_version(
                    &number.text,
                    profile.first().map_or("", |profile| &profile.text),
                )?;
            }
            ("extension", [name, _, behaviour, ..]) if !behaviour.is("disable") => {
                self.output.steps_references |= name.is("GL_EXT_buffer_reference2");
                // With `require`, the shader compiles only where the extension's macro is defined.
                if behaviour.is("require") {
                    self.predefine(&name.text, "1")?;
                }
            }
            ("line", [_, ..]) => self.set_line(operands)?,
            ("error", _) => {
                let fault = GlslError::Stops { line: spell(line), at: at.clone() }.into();
                let under = self.trace.under.clone();
                self.skip(
                    SkippedDirective::Error(ErrorDirective { fault, at: at.clone(), under }),
                    at,
                );
            }
            ("pragma", [once]) if once.is("once") => self.includes.once.extend([from.file.clone()]),
            ("pragma", [name, ..]) if name.is_any(&HARMLESS_PRAGMAS) => {}
            ("define" | "undef" | "version" | "extension" | "line" | "warning", _) => {}
            _ => match self.includes.name(line, &mut self.macros)? {
                Some(name) => self.include(line, name, from)?,
                None => self.skip_placeholder(line, None),
            },
        }
        Ok(())
    }

    /// Follows the include or import `line`, which names the file `name`.
    ///
    /// An engine finds files in its own way, so an import whose file is not found is just skipped.
    /// Only a plain `#include` has to be found.
    fn include(&mut self, line: &[GlslToken], name: Option<String>, from: &GlslFile) -> Result<()> {
        let (at, is_import) = (line[0].at.clone(), !line[1].is("include"));
        self.includes.count(&at)?;
        let found =
            name.as_ref().map(|name| self.includes.sources.include(name, from)).transpose()?;

        match (found.flatten(), name) {
            (Some(file), _) if self.includes.enters(&file, is_import)? => {
                let is_imported = self.includes.open.last().is_some_and(|(_, imported)| *imported);
                self.read_file(&file, is_import || is_imported)?;
            }
            (Some(_), _) => {}
            (None, Some(name)) if !is_import => {
                let fault = match &self.includes.sources.folders(from)[..] {
                    [] => GlslError::IncludeInText { name, at },
                    all => {
                        GlslError::IncludeMissing { tried: list_tried_paths(&name, all), name, at }
                    }
                };
                self.skip(SkippedDirective::MissingInclude(fault.into()), &line[0].at);
            }
            (None, name) => self.skip_placeholder(line, Some(name.is_some())),
        }
        Ok(())
    }
}
