//! Follows `#version` and `#line`, the two directives that set the compiler's own macros.
//!
//! `#version 300 es` defines `__VERSION__` as 300, and `GL_ES`, `GL_es_profile` and
//! `GL_FRAGMENT_PRECISION_HIGH` as 1. `#line` changes `__LINE__` and `__FILE__`. A block can depend
//! on any of these, through a condition or an array's length.

use super::conditions::VERSION_MACROS;
use super::macros::Macro;
use super::state::Preprocessor;
use crate::Result;
use crate::glsl::expr::{NameSource, evaluate};
use crate::glsl::lex::{GlslToken, TokenKind};

impl Preprocessor<'_, '_> {
    /// Follows each `#version` of the shader's own file. A file may hold several stages, each
    /// with its own `#version`. Each stage is compiled alone, so it forgets the macros and includes
    /// of the one before.
    pub(super) fn start_stage(&mut self, line: &[GlslToken]) -> Result<()> {
        self.flush()?;
        match &self.before_version {
            None => self.before_version = Some(self.macros.defined.clone()),
            Some(macros) => {
                self.macros.defined = macros.clone();
                self.includes.once.clear();
                self.includes.imported.clear();
                self.output.stages.push(self.output.tokens.len());
            }
        }
        // Copying the macros takes time, so it counts against the limit.
        self.includes.count_tokens(self.macros.defined.len(), &line[0].at)
    }

    /// Defines the macros that `#version text profile` implies, and notes how that version's
    /// compilers behave.
    pub(super) fn set_version(&mut self, text: &str, profile: &str) -> Result<()> {
        let number: u32 = text.parse().unwrap_or(0);
        let is_es = profile == "es" || number == 100;
        self.joins_lines = number >= if is_es { 300 } else { 420 };
        self.disputes_line_numbers = !is_es && number < 330;

        let has_high_precision = is_es || number >= 130;
        let is_core = !is_es && number >= 150;
        let (says_es, says_compatibility) = (profile == "es", profile == "compatibility");
        // These are in the order of `VERSION_MACROS`.
        let defined = [true, is_es, says_es, has_high_precision, is_core, says_compatibility];
        for (name, _) in
            VERSION_MACROS.into_iter().zip(defined).filter(|(_, is_defined)| *is_defined)
        {
            self.predefine(name, if name == "__VERSION__" { text } else { "1" })?;
        }
        Ok(())
    }

    /// Follows `#line`, whose `operands` give the next line's number, and perhaps the file's. This
    /// changes only `__LINE__` and `__FILE__`: messages keep the real locations.
    pub(super) fn set_line(&mut self, operands: &[GlslToken]) -> Result<()> {
        self.flush()?;
        let mut basis = self.trace.under.clone();
        let (line, file) = line_numbers(&self.macros.expand_aside(operands, &mut basis)?);
        let next = operands[0].at.line + 1;
        let line = line.filter(|_| !self.disputes_line_numbers);
        self.macros.line_shift = line.map(|line| line.wrapping_sub(next));
        if let Some(file) = file {
            let at = &operands[0].at;
            let value = match file {
                Some(file) => GlslToken::new(TokenKind::Number, &file.to_string(), at),
                // No expression accepts this token, so a use of the unknown number is an error.
                None => GlslToken::new(TokenKind::Other, "__FILE__", at),
            };
            self.set("__FILE__", Some(Macro::object(vec![value])))?;
            self.macros.bases.insert("__FILE__".into(), basis.clone());
        }
        self.macros.bases.insert("__LINE__".into(), basis);
        Ok(())
    }
}

/// Evaluates the operands of `#line`: the line's number, and the file's if there is a second
/// operand. A number is `None` if it cannot be worked out, as for a file that is given by its name.
fn line_numbers(tokens: &[GlslToken]) -> (Option<usize>, Option<Option<usize>>) {
    // Each length is tried in turn, so this bound in tokens keeps the cost linear.
    const LONGEST_EXPRESSION: usize = 32;
    let number = |tokens: &[GlslToken]| {
        let names = NameSource::Macros { lookup: &|_, _| None, is_wide: false };
        usize::try_from(evaluate(tokens, names).ok()?.integer().ok()?).ok()
    };

    // No separator stands between the two expressions, so the first is taken to be the longest
    // prefix that has a value.
    let mut lengths = (1..=tokens.len().min(LONGEST_EXPRESSION)).rev();
    match lengths.find_map(|len| Some((number(&tokens[..len])?, &tokens[len..]))) {
        Some((line, [])) => (Some(line), None),
        Some((line, [first, ..])) if first.text.starts_with('"') => (Some(line), Some(None)),
        Some((line, file)) => (number(file).and(Some(line)), Some(number(file))),
        None => (None, Some(None)),
    }
}
