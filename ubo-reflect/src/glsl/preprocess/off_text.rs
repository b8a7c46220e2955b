//! Skims text that is switched off: for the names that it seems to declare, so that an error can
//! point there, and for what it would change if a guess switched it on.

use super::conditions::VERSION_MACROS;
use super::includes::{Includes, called_file};
use super::macros::Macros;
use crate::glsl::guess::Basis;
use crate::glsl::lex::{Kind, Token};
use crate::prelude::*;
use crate::{Result, SwitchedOff};

/// Stands for the defaults that `layout(...) uniform;` and `layout(...) buffer;` set. Like
/// [`WORK_GROUP_SIZE`], it is a name that no declaration can have.
pub const DEFAULTS: &str = "uniform";
pub const WORK_GROUP_SIZE: &str = "gl_WorkGroupSize";

#[derive(Default)]
pub struct OffText {
    pub declared: BTreeMap<Arc<str>, SwitchedOff>,
    /// For each name, what may switch on a declaration of it. It errs on the side of too many.
    pub bases: BTreeMap<Arc<str>, Basis>,
}

/// Why text is switched off, and what may switch it on.
type Off<'a> = (&'a Arc<str>, &'a Basis);

#[derive(Default)]
pub(super) struct Skimmer {
    pub found: OffText,
    /// Whether the last line leaves a statement open.
    is_in_statement: bool,
    /// Each file that was skimmed, with why it was off. One branch needs a file only once.
    files: BTreeSet<(Arc<str>, Arc<str>)>,
    /// Whether macros cannot be defined twice, as with the compilers for Vulkan.
    pub is_strict: bool,
    /// Whether that would have made a difference.
    pub has_redefinition: bool,
    /// The braces that are open in a function's body, which declares nothing for a block.
    body_depth: usize,
    previous: Option<Token>,
    /// The tokens since a `uniform` or `buffer` in this declaration.
    since_keyword: Option<usize>,
}

impl Skimmer {
    /// Sees a directive, which may end a branch. Returns whether that leaves a statement open.
    pub fn interrupt(&mut self) -> bool {
        // Branches need not balance their braces.
        self.body_depth = 0;
        std::mem::take(&mut self.is_in_statement)
    }

    /// `line` is in the last of the open files.
    pub fn line(
        &mut self,
        line: &[Token],
        off @ (reason, under): Off<'_>,
        macros: &mut Macros,
        includes: &mut Includes<'_, '_>,
    ) -> Result<()> {
        self.body_depth *= usize::from(!line[0].is("#"));
        let is_defined = line.get(2).is_some_and(|name| macros.defined.contains_key(&name.text));
        let mut may_define = |name: &str| macros.bases.entry(name.into()).or_default().add(under);
        let name = match line {
            [first, ..] if !first.is("#") => {
                let has_macro = || line.iter().any(|token| macros.is_defined(&token.text));
                match !under.is_empty() && self.body_depth == 0 && has_macro() {
                    true => self.text(&macros.expand_aside(line, &mut Basis::default())?, off),
                    false => self.text(line, off),
                }
                self.is_in_statement = !line[line.len() - 1].is_any(&[";", "{", "}"]);
                called_file(line, true)
            }
            _ if under.is_empty() => None,
            [_, keyword, name, body @ ..] if keyword.is_any(&["define", "undef", "extension"]) => {
                let is_redefinition = is_defined && keyword.is("define");
                self.has_redefinition |= is_redefinition;
                if !is_redefinition || !self.is_strict {
                    may_define(&name.text);
                }
                self.text(body, off);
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
        let Some(name) = name.filter(|_| !under.is_empty()) else { return Ok(()) };
        includes.count(&line[0].at)?;
        let (from, _) = includes.open.last().expect("the line is in a file");
        // No compiler could switch on a file that cannot be read, so that one does not matter.
        let Ok(Some(file)) = includes.sources.include(&name, from) else { return Ok(()) };
        let is_in = file.lexed.guard.as_ref().is_some_and(|guard| macros.is_defined(guard))
            || includes.once.contains(&file.file)
            || includes.imported.contains(&file.file);
        if !is_in && self.files.insert((file.file.clone(), reason.clone())) {
            includes.open.push((file.clone(), false));
            for line in &file.lexed.lines {
                includes.count_tokens(line.len(), &line[0].at)?;
                self.line(line, off, macros, includes)?;
            }
            includes.open.pop();
        }
        Ok(())
    }

    fn text(&mut self, line: &[Token], off: Off<'_>) {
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
                Some(previous) => self.pair(previous, token, off),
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

    fn pair(&mut self, previous: &Token, token: &Token, (reason, under): Off<'_>) {
        let is_named = previous.kind == Kind::Word;
        if is_named && token.is("{") {
            let off = SwitchedOff {
                reason: reason.clone(),
                is_block: self.since_keyword.is_some(),
                at: previous.at.clone(),
                open_macros: Vec::new(),
            };
            if self.found.declared.get(&previous.text).is_none_or(|it| off.is_block && !it.is_block)
            {
                self.found.declared.insert(previous.text.clone(), off);
            }
        }
        let is_default = self.since_keyword.is_some_and(|count| count < 2 || previous.is(")"));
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
