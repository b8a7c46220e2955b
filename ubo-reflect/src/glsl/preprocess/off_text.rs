//! Skims the text that a condition switches off. Such text need not be valid GLSL, so it is not
//! parsed: the skimmer only looks at pairs of neighbouring tokens.
//!
//! ```glsl
//! #ifdef SHADOWS
//! #define CASCADES 4
//! uniform Shadow { mat4 matrix; } shadow;
//! #endif
//! ```
//!
//! That serves two purposes:
//!
//! - An error can say that `Shadow` is "under `#ifdef SHADOWS`", and not just that it is missing.
//! - If the condition rests on a guess, then so do the names that the text would define or declare:
//!   here `CASCADES`, `Shadow` and `shadow`. `doubts` then knows which guesses to try for them. A
//!   name too many only costs a trial, but a name too few would hide a doubt.
//!
//! Under a guess, the files that the text includes are skimmed too.

use super::conditions::VERSION_MACROS;
use super::includes::{Includes, called_file};
use super::macros::Macros;
use crate::glsl::guess::Basis;
use crate::glsl::lex::{GlslToken, TokenKind};
use crate::prelude::*;
use crate::{Result, SwitchedOff};

/// The name under which the defaults of `layout(...) uniform;` and `layout(...) buffer;` are
/// tracked, as if they were a declaration. It is a keyword, so no real declaration has it.
pub const DEFAULTS: &str = "uniform";
/// The built-in constant that `layout(local_size_x = ...) in;` sets. No shader may declare this
/// name either.
pub const WORK_GROUP_SIZE: &str = "gl_WorkGroupSize";

/// What the skimmer has found in all the text that is switched off.
#[derive(Default)]
pub struct OffText {
    /// Each name that comes directly before a `{`, and so may be a block's or a struct's.
    pub declared: BTreeMap<Arc<str>, SwitchedOff>,
    /// For each name, the questions that could switch on a declaration of it. This errs on the side
    /// of too many.
    pub bases: BTreeMap<Arc<str>, Basis>,
}

/// Why text is switched off, worded for a message, and the questions that could switch it on.
type WhyOff<'a> = (&'a Arc<str>, &'a Basis);

/// Takes switched-off lines one by one, and remembers enough to follow a declaration across them.
#[derive(Default)]
pub(super) struct Skimmer {
    pub found: OffText,
    /// Whether the last line leaves a statement open.
    is_in_statement: bool,
    /// Each file that was skimmed, with the reason why it was off. That reason identifies the
    /// branch, and one branch needs to skim a file only once.
    files: BTreeSet<(Arc<str>, Arc<str>)>,
    /// Whether redefining a macro is an error, as it is with the compilers for Vulkan. A
    /// switched-off `#define` then cannot change a macro that is already defined.
    pub is_strict: bool,
    /// Whether such a `#define` was met, so that `is_strict` makes a difference.
    pub has_redefinition: bool,
    /// The number of braces that are open in a function's body. A body declares nothing that a
    /// block could use, so it is skipped.
    body_depth: usize,
    /// The last token of the previous line.
    previous: Option<GlslToken>,
    /// The number of tokens since a `uniform` or `buffer`, if the current declaration has one.
    since_keyword: Option<usize>,
}

impl Skimmer {
    /// Resets the skimmer at a directive, which may end a branch. Returns whether the switched-off
    /// text before it stopped in the middle of a statement.
    pub fn interrupt(&mut self) -> bool {
        // Branches need not balance their braces.
        self.body_depth = 0;
        std::mem::take(&mut self.is_in_statement)
    }

    /// Skims `line`, which belongs to the innermost open file, and any file that it includes.
    pub fn line(
        &mut self,
        line: &[GlslToken],
        off @ (_, under): WhyOff<'_>,
        macros: &mut Macros,
        includes: &mut Includes<'_, '_>,
    ) -> Result<()> {
        if line[0].is("#") {
            self.body_depth = 0;
        }
        let is_defined = line.get(2).is_some_and(|name| macros.defined.contains_key(&name.text));
        let mut may_define = |name: &str| macros.bases.entry(name.into()).or_default().add(under);
        let included_file = match line {
            [first, ..] if !first.is("#") => {
                // A macro may expand to a declaration, which matters if a guess could switch it on.
                let has_macro = || line.iter().any(|token| macros.is_defined(&token.text));
                match !under.is_empty() && self.body_depth == 0 && has_macro() {
                    true => {
                        self.skim_tokens(&macros.expand_aside(line, &mut Basis::default())?, off)
                    }
                    false => self.skim_tokens(line, off),
                }
                self.is_in_statement = !line[line.len() - 1].is_any(&[";", "{", "}"]);
                called_file(line, true)
            }
            // A directive that no guess can switch on has no effect.
            _ if under.is_empty() => None,
            [_, keyword, name, body @ ..] if keyword.is_any(&["define", "undef", "extension"]) => {
                let is_redefinition = is_defined && keyword.is("define");
                self.has_redefinition |= is_redefinition;
                if !is_redefinition || !self.is_strict {
                    may_define(&name.text);
                }
                // The body of a macro may hold a declaration too.
                self.skim_tokens(body, off);
                self.body_depth = 0;
                None
            }
            [_, keyword, ..] if keyword.is("line") => {
                ["__LINE__", "__FILE__"].into_iter().for_each(may_define);
                None
            }
            [_, keyword, ..] if keyword.is("version") => {
                VERSION_MACROS.into_iter().for_each(may_define);
                None
            }
            _ => includes.name(line, macros)?.flatten(),
        };
        let Some(name) = included_file.filter(|_| !under.is_empty()) else { return Ok(()) };
        includes.count(&line[0].at)?;
        self.skim_file(&name, off, macros, includes)
    }

    /// Skims the file that a switched-off line includes as `name`, unless it would add nothing.
    fn skim_file(
        &mut self,
        name: &str,
        off @ (reason, _): WhyOff<'_>,
        macros: &mut Macros,
        includes: &mut Includes<'_, '_>,
    ) -> Result<()> {
        let (from, _) = includes.open.last().expect("the line is in a file");
        // No compiler could switch on a file that cannot be read, so such a file does not matter.
        let Ok(Some(file)) = includes.sources.include(name, from) else { return Ok(()) };
        let is_already_included =
            file.lexed.guard.as_ref().is_some_and(|guard| macros.is_defined(guard))
                || includes.once.contains(&file.file)
                || includes.imported.contains(&file.file);
        if !is_already_included && self.files.insert((file.file.clone(), reason.clone())) {
            includes.open.push((file.clone(), false));
            for line in &file.lexed.lines {
                includes.count_tokens(line.len(), &line[0].at)?;
                self.line(line, off, macros, includes)?;
            }
            includes.open.pop();
        }
        Ok(())
    }

    /// Looks at each token of `line` together with the one before, except in function bodies.
    fn skim_tokens(&mut self, line: &[GlslToken], off: WhyOff<'_>) {
        let before = self.previous.take();
        let mut previous = before.as_ref();
        for token in line {
            match previous.replace(token) {
                _ if self.body_depth > 0 => {
                    self.body_depth += usize::from(token.is("{"));
                    self.body_depth -= usize::from(token.is("}"));
                    continue;
                }
                Some(previous) if previous.is(")") && token.is("{") => self.body_depth = 1,
                Some(previous) => self.note_pair(previous, token, off),
                None => {}
            }
            self.since_keyword = match &*token.text {
                "uniform" | "buffer" => Some(0),
                ";" | "{" | "}" | "struct" | "namespace" | "class" | "enum" => None,
                _ => self.since_keyword.map(|count| count + 1),
            };
        }
        self.previous = previous.cloned();
    }

    /// Notes what `previous` followed by `token` seems to declare.
    fn note_pair(&mut self, previous: &GlslToken, token: &GlslToken, (reason, under): WhyOff<'_>) {
        let is_named = previous.kind == TokenKind::Word;
        if is_named && token.is("{") {
            let off = SwitchedOff {
                reason: reason.clone(),
                is_block: self.since_keyword.is_some(),
                at: previous.at.clone(),
                open_macros: Vec::new(),
            };
            // The first declaration of a name is kept, except that a block replaces what is no
            // block.
            if self.found.declared.get(&previous.text).is_none_or(|it| off.is_block && !it.is_block)
            {
                self.found.declared.insert(previous.text.clone(), off);
            }
        }

        // A `;` ends a default if no type and name have followed the keyword, as in
        // `layout(std140) uniform;` or `uniform layout(std140);`.
        let lacks_type_and_name = |count: usize| count < 2 || previous.is(")");
        let is_default = self.since_keyword.is_some_and(lacks_type_and_name);
        let name = match &*token.text {
            _ if under.is_empty() => return,
            ";" if is_default => DEFAULTS.into(),
            // A block's name, a macro's argument that may become one, or `push_constant`.
            "{" | "," | ")" if is_named => previous.text.clone(),
            // An instance's name.
            _ if previous.is("}") => token.text.clone(),
            text if text.starts_with("local_size_") => WORK_GROUP_SIZE.into(),
            _ => return,
        };
        self.found.bases.entry(name).or_default().add(under);
    }
}
