//! The preprocessor's state, and the operations on it that the directives share: changing a macro,
//! skipping a directive, and moving text to the output.
//!
//! Text is not expanded as it is read. It waits until a macro is about to change, so that each
//! token is expanded with the macros of its own line:
//!
//! ```glsl
//! #define N 2
//! float a[N];   // waits
//! #undef N      // first expands the line above to `float a[2];`
//! ```

use std::mem::take;
use std::rc::Rc;

use super::conditions::Conditions;
use super::includes::Includes;
use super::macros::{Macro, Macros};
use super::off_text::Skimmer;
use super::output::{Preprocessed, SkippedDirective};
use super::sources::GlslFiles;
use crate::glsl::errors::GlslError;
use crate::glsl::guess::{Guess, Guesses, Trace};
use crate::glsl::lex::{GlslToken, TokenKind, lex_piece, spell};
use crate::prelude::*;
use crate::{Location, Result};

/// How many tokens of a skipped directive a message quotes.
const QUOTED_TOKENS: usize = 16;

/// The state of one pass over a shader and the files that it includes.
pub(super) struct Preprocessor<'a, 'f> {
    pub output: Preprocessed,
    pub macros: Macros,
    pub conditions: Conditions,
    pub includes: Includes<'a, 'f>,
    pub skimmer: Skimmer,
    /// The macros that the host defines, and that the text has not undefined.
    pub from_host: BTreeSet<Arc<str>>,
    /// Text whose macros are not expanded yet. It is collected until a macro changes, and not
    /// expanded line by line, since a call's arguments may span lines and even an `#if`.
    pub unexpanded: Vec<GlslToken>,
    /// The directives that the [`TokenKind::Skipped`] markers stand for.
    pub skipped: Vec<SkippedDirective>,
    /// The questions that the next token of text will rest on.
    pub trace: Trace,
    /// The number of braces that are open in the text so far, before macros are expanded.
    pub open_braces: isize,
    /// Whether the last token of text leaves a statement unfinished.
    pub is_in_statement: bool,
    /// The macros as they were before the shader's first `#version`. Each later stage starts from
    /// them.
    pub before_version: Option<BTreeMap<Arc<str>, Rc<Macro>>>,
    /// Whether the version is one in which every compiler continues a `//` comment after a `\`.
    pub joins_lines: bool,
    /// Whether compilers disagree on `#line`. Before version 330, `#line 7` makes the next line 8
    /// in glslang, and 7 in Mesa.
    pub disputes_line_numbers: bool,
}

impl<'a, 'f> Preprocessor<'a, 'f> {
    /// The state before the first line, where only the compiler's and the host's macros exist.
    pub fn new(
        sources: &'a mut GlslFiles<'f>,
        reversed: &BTreeSet<Guess>,
        is_vulkan: bool,
    ) -> Result<Self> {
        let options = sources.options;
        let conditions = Conditions {
            guesses: Guesses { reversed: reversed.clone(), questions: Vec::new() },
            undefined: options.undefined.iter().map(|name| name.as_str().into()).collect(),
            is_final: sources.is_final,
            is_vulkan,
            ..Conditions::default()
        };
        let mut preprocessor = Preprocessor {
            output: Preprocessed::default(),
            macros: Macros::new(),
            conditions,
            includes: Includes::new(sources),
            skimmer: Skimmer::default(),
            from_host: options.defines.iter().map(|(name, _)| name.as_str().into()).collect(),
            unexpanded: Vec::new(),
            skipped: Vec::new(),
            trace: Trace::default(),
            open_braces: 0,
            is_in_statement: false,
            before_version: None,
            joins_lines: false,
            disputes_line_numbers: false,
        };
        preprocessor.skimmer.is_strict = is_vulkan;

        preprocessor.predefine("__FILE__", "0")?;
        if is_vulkan {
            preprocessor.predefine("VULKAN", "100")?;
        }
        for (name, value) in &options.defines {
            let mut body = lex_piece(value, &format!("the value of `{name}`").into())?;
            body.iter_mut().for_each(|token| token.from_host = Some(name.as_str().into()));
            preprocessor.set(name, Some(Macro::object(body)))?;
        }
        Ok(preprocessor)
    }

    /// Expands the text that is left after the last line, and returns the output together with the
    /// questions that its tokens refer to.
    pub fn finish(mut self) -> Result<(Preprocessed, Guesses)> {
        self.flush()?;
        let Preprocessor { mut output, conditions, macros, includes, skimmer, .. } = self;
        output.everywhere.add(&includes.by_macros);
        output.off_text = skimmer.found;
        output.differs_for_vulkan = conditions.asks_for_vulkan || skimmer.has_redefinition;
        output.cost = includes.tokens + macros.spent;
        Ok((output, conditions.guesses))
    }

    /// Follows a `#define` of `name`, where `tokens` are the rest of its line and `next` is the
    /// line after. Fails if it contradicts the host's value.
    pub(super) fn define(
        &mut self,
        name: &GlslToken,
        tokens: &[GlslToken],
        next: Option<&Vec<GlslToken>>,
    ) -> Result<()> {
        let GlslToken { text: name, at, .. } = name.clone();
        let new = Macro::parse(tokens)?;
        if let Some(old) = self.macros.defined.get(&name).filter(|_| self.from_host.contains(&name))
        {
            // A body that mentions the macro's own name, as in `#define FAST HostValue(FAST)`, is
            // one that an engine replaces with the host's value. So that value stays.
            if new.body.iter().any(|token| token.text == name) {
                return Ok(());
            }
            if !new.body.is_empty() && spell(&old.body) != spell(&new.body) {
                return Err(GlslError::Redefined { name, at }.into());
            }
        }

        // An include guard has no real value, and more text follows it in its branch. A default,
        // such as `#define N 4`, has a value or is the last line of its branch.
        let ends_branch =
            next.and_then(|line| line.get(1)).is_some_and(|it| it.is_any(&["endif", "else"]));
        let is_like_guard = !ends_branch && new.body.iter().all(|it| it.is_any(&["1", &name]));
        self.conditions.answer(&name, is_like_guard, &mut self.trace.under);
        self.set(&name, Some(new))
    }

    /// Defines `name` for the text that follows, or with `None` undefines it. The macro then rests
    /// on the questions of the enclosing conditions.
    pub(super) fn set(&mut self, name: &str, definition: Option<Macro>) -> Result<()> {
        self.flush()?;
        match definition {
            Some(definition) => self.macros.defined.insert(name.into(), Rc::new(definition)),
            None => self.macros.defined.remove(name),
        };
        match self.trace.under.is_empty() {
            true => self.macros.bases.remove(name),
            false => self.macros.bases.insert(name.into(), self.trace.under.clone()),
        };
        Ok(())
    }

    /// Defines one of the compiler's own macros.
    pub(super) fn predefine(&mut self, name: &str, value: &str) -> Result<()> {
        self.set(name, Some(Macro::object(lex_piece(value, &"".into())?)))
    }

    /// Skips an engine's own directive. For an import, `names_a_file` says whether it names a file.
    /// For any other directive it is `None`.
    pub(super) fn skip_placeholder(&mut self, line: &[GlslToken], names_a_file: Option<bool>) {
        let (at, line) = (&line[0].at, spell(&line[..line.len().min(QUOTED_TOKENS)]));
        let import_note = names_a_file.map(|it| self.includes.skip(&line, at, it));
        self.conditions.import_note = import_note.clone().or(self.conditions.import_note.take());
        self.skip(SkippedDirective::Placeholder { line, at: at.clone(), import_note }, at);
    }

    /// Leaves a marker for `directive` in the text. Macros are still to be expanded, so only
    /// `flush` can tell how many tokens come before it.
    pub(super) fn skip(&mut self, directive: SkippedDirective, at: &Location) {
        self.unexpanded.push(GlslToken::new(TokenKind::Skipped(self.skipped.len() as u32), "", at));
        self.skipped.push(directive);
    }

    /// Expands the text that has been collected, with the macros as they are, and moves it to the
    /// output. It must be called before any macro changes.
    pub(super) fn flush(&mut self) -> Result<()> {
        let Preprocessed { tokens, skipped, .. } = &mut self.output;
        // A whole file may come at once, so the markers are taken out without copying the list.
        let (mut expanded, mut count) = (self.macros.expand_text(take(&mut self.unexpanded))?, 0);
        expanded.retain(|token| match token.kind {
            TokenKind::Skipped(index) => {
                skipped.push((tokens.len() + count, self.skipped[index as usize].clone()));
                false
            }
            _ => {
                count += 1;
                true
            }
        });
        if tokens.is_empty() {
            *tokens = expanded;
        } else {
            tokens.append(&mut expanded);
        }
        Ok(())
    }
}
