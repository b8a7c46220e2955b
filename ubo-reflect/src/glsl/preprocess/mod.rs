//! Directives: from files to one list of tokens.

mod conditionals;
mod includes;
mod macros;
mod sources;

use crate::SwitchedOff;
use conditionals::Conditional;
pub(crate) use includes::skipped_note;
use includes::takes_a_file;
use macros::{Macro, Macros};
pub(crate) use sources::{Source, Sources};

use crate::Options;
use crate::glsl::guess::{Guess, Guesses, Reversed};
use crate::glsl::lex::{Kind, Token, lex, spell};
use crate::glsl::{Result, limits};
use crate::prelude::*;

/// The pragmas that stand for no text.
const HARMLESS_PRAGMAS: [&str; 8] =
    ["optimize", "optionNV", "debug", "STDGL", "region", "endregion", "mark", "warning"];

#[derive(Default)]
pub(crate) struct Output {
    pub tokens: Vec<Token>,
    /// Each `#error`, and the engine's own directives that were skipped, each with the number of tokens before it.
    pub skipped: Vec<(usize, Token)>,
    /// For each `#version` but the first, the number of tokens before it.
    pub stages: Vec<usize>,
    /// Whether a condition took a macro as undefined that a compiler for Vulkan may define.
    pub asks_for_vulkan: bool,
    pub switched_off: BTreeMap<Arc<str>, SwitchedOff>,
    pub guesses: Guesses,
}

struct Preprocessor<'a, 'f> {
    sources: &'a mut Sources<'f>,
    host: &'a Options,
    reversed: &'a Reversed<'a>,
    macros: Macros,
    from_host: BTreeSet<Arc<str>>,
    /// The names that the shader has undefined itself.
    decided: BTreeSet<Arc<str>>,
    /// What ends a message about the first import that was skipped.
    first_skipped: Option<Arc<str>>,
    /// The names that this reading takes such an import to define.
    unknown: BTreeSet<Arc<str>>,
    /// Text that is not expanded yet. A macro's arguments may span an `#if`.
    unexpanded: Vec<Token>,
    /// Of the text so far, before macros are expanded.
    braces: isize,
    is_between_statements: bool,
    output: Output,
    once: BTreeSet<Arc<str>>,
    imported: BTreeSet<Arc<str>>,
    /// The macros before the first `#version`, which each later one starts from.
    before_version: Option<BTreeMap<Arc<str>, Arc<Macro>>>,
    /// Whether the version is one in which every compiler joins a comment's lines.
    joins_lines: bool,
    /// The files being read, and whether an import led to each.
    open: Vec<(Source, bool)>,
    tokens: usize,
    includes: usize,
}

pub(crate) fn run(
    sources: &mut Sources<'_>,
    root: &Source,
    host: &Options,
    reversed: &Reversed<'_>,
) -> Result<Output> {
    let mut preprocessor = Preprocessor {
        sources,
        host,
        reversed,
        macros: Macros::default(),
        from_host: BTreeSet::new(),
        decided: BTreeSet::new(),
        unexpanded: Vec::new(),
        first_skipped: None,
        unknown: BTreeSet::new(),
        braces: 0,
        is_between_statements: true,
        before_version: None,
        joins_lines: false,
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
    if let Some(Guess::NotVersion { number, profile }) =
        reversed.iter().find(|guess| matches!(guess, Guess::NotVersion { .. }))
    {
        preprocessor.version(&number.to_string(), profile)?;
    }
    for (name, value) in &host.defines {
        let name: Arc<str> = name.as_str().into();
        let body = lex(value, &"defines(...)".into())?.concat().into_iter();
        let body = body.map(|token| Token { from_host: Some(name.clone()), ..token });
        preprocessor.macros.defined.insert(name.clone(), Arc::new(Macro::object(body.collect())));
        preprocessor.from_host.insert(name);
    }
    preprocessor.read_file(root, false)?;
    preprocessor.flush()?;
    Ok(preprocessor.output)
}

impl Preprocessor<'_, '_> {
    fn read_file(&mut self, source: &Source, is_imported: bool) -> Result<()> {
        self.open.push((source.clone(), is_imported));
        let mut conditionals: Vec<Conditional<'_>> = Vec::new();
        let mut statement = OffStatement::default();
        let lines = match &source.lexed.with_ended_comments {
            Some((_, lines)) if self.reversed.contains(&Guess::CommentsContinue) => lines,
            _ => &source.lexed.lines,
        };
        for (index, line) in lines.iter().enumerate() {
            let directive = line[0].is("#");
            let off = conditionals.last().and_then(|last| last.off.clone());
            self.count_tokens(line.len(), line)?;
            match (directive, off) {
                (true, _) if self.conditional(&lines[index..], &mut conditionals)? => {}
                (true, None) => self.directive(line)?,
                (true, Some(_)) => {}
                (false, None) if self.include_call(line)? => {}
                (false, None) => self.text(line, is_imported),
                (false, Some(reason)) => {
                    statement.read(line, &reason, &mut self.output.switched_off)
                }
            }
        }
        self.open.pop();
        if let (Some((at, _)), false) = (&source.lexed.with_ended_comments, self.joins_lines) {
            self.guess(Guess::CommentsContinue, at);
        }
        match conditionals.last() {
            Some(Conditional { opening, .. }) => {
                Err(format!("`{}` at {} never ends: add `#endif`", spell(opening), opening[0].at))
            }
            None => Ok(()),
        }
    }

    fn text(&mut self, line: &[Token], is_imported: bool) {
        for token in line {
            self.braces += isize::from(token.is("{")) - isize::from(token.is("}"));
            self.is_between_statements = token.is(";") || token.is("{") || token.is("}");
            let mut token = token.clone();
            token.at.is_imported = is_imported;
            self.unexpanded.push(token);
        }
    }

    fn is_imported(&self) -> bool {
        self.open.last().is_some_and(|(_, is_imported)| *is_imported)
    }

    /// About how many tokens the output has so far.
    fn position(&self) -> usize {
        self.output.tokens.len() + self.unexpanded.len()
    }

    /// Any directive but the conditional ones. Those that GLSL lacks are an engine's own.
    fn directive(&mut self, line: &[Token]) -> Result<()> {
        let [Token { at, .. }, keyword, operands @ ..] = line else { return Ok(()) };
        match (&*keyword.text, operands) {
            ("define", [name, definition @ ..]) => self.define(name, definition)?,
            ("undef", [name, ..]) => {
                self.flush()?;
                self.macros.defined.remove(&name.text);
                self.from_host.remove(&name.text);
                self.decided.insert(name.text.clone());
            }
            ("version", [number @ Token { kind: Kind::Number, .. }, profile @ ..]) => {
                if self.open.len() == 1 {
                    self.start_stage(line)?;
                }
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
                    Kind::Stop,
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
            _ => drop(self.mark(Kind::Placeholder, line)),
        }
        Ok(())
    }

    fn define(&mut self, Token { text: name, at, .. }: &Token, definition: &[Token]) -> Result<()> {
        self.flush()?;
        let definition = Macro::parse(definition)?;
        let from_host = self.macros.defined.get(name).filter(|_| self.from_host.contains(name));
        // As in `#define FAST HostValue(FAST)`, which an engine replaces with the value that the host has.
        if from_host.is_some() && definition.body.iter().any(|token| token.text == *name) {
            return Ok(());
        }
        if from_host.is_some_and(|host| {
            !definition.body.is_empty() && spell(&host.body) != spell(&definition.body)
        }) {
            return Err(format!(
                "`{name}` has another value at {at} than in `defines(...)`: remove one, or put this one under `#ifndef {name}`"
            ));
        }
        self.macros.defined.insert(name.clone(), Arc::new(definition));
        Ok(())
    }

    /// A file may hold several stages, each with its own `#version`, and each is compiled alone.
    fn start_stage(&mut self, line: &[Token]) -> Result<()> {
        self.flush()?;
        match &self.before_version {
            None => self.before_version = Some(self.macros.defined.clone()),
            Some(macros) => {
                self.macros.defined = macros.clone();
                self.once.clear();
                self.imported.clear();
                self.output.stages.push(self.output.tokens.len());
            }
        }
        self.count_tokens(self.macros.defined.len(), line)
    }

    /// Defines what the specifications do for a version and profile (GLSL 4.60, section 3.3).
    fn version(&mut self, number: &str, profile: &str) -> Result<()> {
        self.predefine("__VERSION__", number)?;
        let number: u32 = number.parse().unwrap_or(0);
        let is_es = profile == "es" || number == 100;
        self.joins_lines = number >= if is_es { 300 } else { 420 };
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
        self.macros.defined.insert(name.into(), Arc::new(Macro::object(body)));
        Ok(())
    }

    fn fault(&mut self, kind: Kind, line: &[Token], message: &str) {
        self.unexpanded.push(Token::new(kind, message, &line[0].at));
    }

    /// Notes where a directive was skipped.
    fn mark(&mut self, kind: Kind, line: &[Token]) -> Token {
        let token = Token::new(kind, &spell(&line[..line.len().min(16)]), &line[0].at);
        self.unexpanded.push(token.clone());
        token
    }

    fn flush(&mut self) -> Result<()> {
        for token in self.macros.expand(core::mem::take(&mut self.unexpanded), false, 0)? {
            match token.kind {
                Kind::Placeholder | Kind::Import | Kind::NamelessImport | Kind::Stop => {
                    self.output.skipped.push((self.output.tokens.len(), token))
                }
                _ => self.output.tokens.push(token),
            }
        }
        Ok(())
    }

    fn count_tokens(&mut self, count: usize, line: &[Token]) -> Result<()> {
        self.tokens += count;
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
        reason: &Arc<str>,
        found: &mut BTreeMap<Arc<str>, SwitchedOff>,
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
