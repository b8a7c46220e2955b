//! Directives: from files to one list of tokens.

use crate::conditionals::Conditional;
use crate::declarations::SwitchedOff;
use crate::doubts::{Guess, Guesses};
use crate::includes::{Source, Sources};
use crate::lex::{Kind, Token, lex, spell};
use crate::macros::{Macro, Macros};
use crate::prelude::*;
use crate::{Host, Result, limits};

/// The pragmas that stand for no text.
const HARMLESS_PRAGMAS: [&str; 8] =
    ["optimize", "optionNV", "debug", "STDGL", "region", "endregion", "mark", "warning"];

#[derive(Default)]
pub(crate) struct Output {
    pub tokens: Vec<Token>,
    /// The engine's own directives that were skipped, each with the number of tokens before it.
    pub skipped: Vec<(usize, Token)>,
    pub may_be_webgl: bool,
    pub switched_off: BTreeMap<Rc<str>, SwitchedOff>,
    pub guesses: Guesses,
}

pub(crate) struct Preprocessor<'a, 'f> {
    pub sources: &'a mut Sources<'f>,
    pub host: &'a Host<'a>,
    /// The guesses that this reading takes the other way.
    pub reversed: &'a BTreeSet<&'a Guess>,
    pub macros: Macros,
    from_host: BTreeSet<Rc<str>>,
    /// The names that the shader has undefined itself.
    pub decided: BTreeSet<Rc<str>>,
    /// Text that is not expanded yet. A macro's arguments may span an `#if`.
    unexpanded: Vec<Token>,
    pub output: Output,
    pub once: BTreeSet<Rc<str>>,
    pub imported: BTreeSet<Rc<str>>,
    /// The files being read, and whether an import led to each.
    pub open: Vec<(Source, bool)>,
    tokens: usize,
    pub includes: usize,
}

pub(crate) fn run(
    sources: &mut Sources<'_>,
    root: &Source,
    host: &Host<'_>,
    reversed: &BTreeSet<&Guess>,
) -> Result<Output> {
    let mut preprocessor = Preprocessor {
        sources,
        host,
        reversed,
        macros: Macros::default(),
        from_host: BTreeSet::new(),
        decided: BTreeSet::new(),
        unexpanded: Vec::new(),
        output: Output::default(),
        once: BTreeSet::new(),
        imported: BTreeSet::new(),
        open: Vec::new(),
        tokens: 0,
        includes: 0,
    };
    preprocessor.predefine("__FILE__", "0")?;
    if host.is_vulkan {
        preprocessor.predefine("VULKAN", "100")?;
    }
    for guess in reversed {
        if let Guess::Extension(name) = guess {
            preprocessor.predefine(name, "1")?;
        }
    }
    for (name, value) in host.defines {
        let name: Rc<str> = name.as_str().into();
        let body = lex(value, &"defines(...)".into())?.concat().into_iter();
        let body = body.map(|token| Token { from_host: Some(name.clone()), ..token });
        preprocessor.macros.defined.insert(name.clone(), Rc::new(Macro::object(body.collect())));
        preprocessor.from_host.insert(name);
    }
    preprocessor.read_file(root, false)?;
    preprocessor.flush()?;
    Ok(preprocessor.output)
}

impl Preprocessor<'_, '_> {
    pub(crate) fn read_file(&mut self, source: &Source, is_imported: bool) -> Result<()> {
        self.open.push((source.clone(), is_imported));
        let mut conditionals: Vec<Conditional<'_>> = Vec::new();
        let mut statement = OffStatement::default();
        for line in source.lines.iter() {
            let directive = line[0].is("#");
            let off = conditionals.last().and_then(|last| last.off.clone());
            self.count_tokens(line)?;
            match (directive, off) {
                (true, _) if self.conditional(line, &mut conditionals)? => {}
                (true, None) => self.directive(line)?,
                (true, Some(_)) => {}
                (false, None) => self.unexpanded.extend(line.iter().cloned().map(|mut token| {
                    token.at.is_imported = is_imported;
                    token
                })),
                (false, Some(reason)) => {
                    statement.read(line, &reason, &mut self.output.switched_off)
                }
            }
        }
        self.open.pop();
        match conditionals.last() {
            Some(Conditional { opening, .. }) => {
                Err(format!("`{}` at {} never ends: add `#endif`", spell(opening), opening[0].at))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn is_imported(&self) -> bool {
        self.open.last().is_some_and(|(_, is_imported)| *is_imported)
    }

    /// About how many tokens the output has so far.
    pub(crate) fn position(&self) -> usize {
        self.output.tokens.len() + self.unexpanded.len()
    }

    /// Any directive but the conditional ones. Those that GLSL lacks are an engine's own.
    fn directive(&mut self, line: &[Token]) -> Result<()> {
        let [Token { at, .. }, keyword, operands @ ..] = line else { return Ok(()) };
        let takes_a_file = |name: &str| {
            ["include", "import"].iter().any(|word| name.to_ascii_lowercase().contains(word))
        };
        match (&*keyword.text, operands) {
            ("define", [name, definition @ ..]) => self.define(name, definition)?,
            ("undef", [name, ..]) => {
                self.flush()?;
                self.macros.defined.remove(&name.text);
                self.from_host.remove(&name.text);
                self.decided.insert(name.text.clone());
            }
            ("version", [number @ Token { kind: Kind::Number, .. }, profile @ ..]) => {
                self.version(&number.text, profile.first().map_or("", |profile| &profile.text))?;
            }
            ("extension", [name, _, behaviour, ..]) if behaviour.is("require") => {
                self.predefine(&name.text, "1")?
            }
            ("line", [number, ..]) => {
                self.flush()?;
                let next = number.text.parse::<usize>().unwrap_or(at.line + 1);
                self.macros.line_shift = next.wrapping_sub(at.line + 1);
            }
            ("error", _) => {
                self.fault(
                    line,
                    &format!(
                        "the shader stops at {at} with `{}`: pass what it needs in `defines(...)`",
                        spell(line)
                    ),
                );
            }
            ("pragma", [once]) if once.is("once") => {
                self.once.extend(self.open.last().map(|(source, _)| source.file.clone()))
            }
            ("pragma", [name, operands @ ..]) if takes_a_file(&name.text) => {
                self.include(line, operands)?
            }
            ("pragma", [name, ..]) if HARMLESS_PRAGMAS.contains(&&*name.text) => {}
            ("define" | "undef" | "version" | "extension" | "line" | "warning", _) => {}
            (name, _) if takes_a_file(name) => self.include(line, operands)?,
            _ => self.mark(Kind::Placeholder, line),
        }
        Ok(())
    }

    fn define(&mut self, Token { text: name, at, .. }: &Token, definition: &[Token]) -> Result<()> {
        self.flush()?;
        let definition = Macro::parse(definition)?;
        let from_host = self.macros.defined.get(name).filter(|_| self.from_host.contains(name));
        if from_host.is_some_and(|host| {
            !definition.body.is_empty() && spell(&host.body) != spell(&definition.body)
        }) {
            return Err(format!(
                "`{name}` has another value at {at} than in `defines(...)`: remove one, or put this one under `#ifndef {name}`"
            ));
        }
        self.macros.defined.insert(name.clone(), Rc::new(definition));
        Ok(())
    }

    /// Defines what the specifications do for a version and profile (GLSL 4.60, section 3.3).
    fn version(&mut self, number: &str, profile: &str) -> Result<()> {
        self.predefine("__VERSION__", number)?;
        let number: u32 = number.parse().unwrap_or(0);
        let is_es = profile == "es" || number == 100;
        self.output.may_be_webgl |= is_es && number == 300;
        let macros = [
            ("GL_ES", is_es),
            ("GL_es_profile", profile == "es"),
            ("GL_FRAGMENT_PRECISION_HIGH", is_es || number >= 130),
            ("GL_core_profile", !is_es && number >= 150),
            ("GL_compatibility_profile", profile == "compatibility"),
        ];
        macros
            .into_iter()
            .filter(|(_, is_defined)| *is_defined)
            .try_for_each(|(name, _)| self.predefine(name, "1"))
    }

    fn predefine(&mut self, name: &str, value: &str) -> Result<()> {
        self.flush()?;
        let body = lex(value, &"".into())?.concat();
        self.macros.defined.insert(name.into(), Rc::new(Macro::object(body)));
        Ok(())
    }

    pub(crate) fn fault(&mut self, line: &[Token], message: &str) {
        self.unexpanded.push(Token::new(Kind::Fault, message, &line[0].at));
    }

    /// Notes where a directive was skipped.
    pub(crate) fn mark(&mut self, kind: Kind, line: &[Token]) {
        self.unexpanded.push(Token::new(kind, &spell(&line[..line.len().min(16)]), &line[0].at));
    }

    fn flush(&mut self) -> Result<()> {
        for token in self.macros.expand(core::mem::take(&mut self.unexpanded), false, 0)? {
            match token.kind {
                Kind::Placeholder | Kind::Import => {
                    self.output.skipped.push((self.output.tokens.len(), token))
                }
                _ => self.output.tokens.push(token),
            }
        }
        Ok(())
    }

    fn count_tokens(&mut self, line: &[Token]) -> Result<()> {
        self.tokens += line.len();
        if self.tokens <= limits::TOKENS {
            return Ok(());
        }
        Err(format!(
            "at {}, the shader is past the limit of {} tokens: add `#pragma once` to its includes",
            line[0].at,
            limits::TOKENS
        ))
    }
}

/// Finds what text that is switched off seems to declare, so that an error can point there.
#[derive(Default)]
struct OffStatement<'a> {
    previous: Option<&'a Token>,
    is_block: bool,
}

impl<'a> OffStatement<'a> {
    fn read(
        &mut self,
        line: &'a [Token],
        reason: &Rc<str>,
        found: &mut BTreeMap<Rc<str>, SwitchedOff>,
    ) {
        for token in line {
            if let Some(name) =
                self.previous.filter(|name| token.is("{") && name.kind == Kind::Word)
            {
                let off = SwitchedOff {
                    reason: reason.clone(),
                    is_block: self.is_block && !name.is("struct"),
                };
                if found.get(&name.text).is_none_or(|known| off.is_block && !known.is_block) {
                    found.insert(name.text.clone(), off);
                }
            }
            self.is_block = match &*token.text {
                "uniform" | "buffer" => true,
                ";" | "{" | "}" | "struct" | "namespace" | "class" | "enum" => false,
                _ => self.is_block,
            };
            self.previous = Some(token);
        }
    }
}
