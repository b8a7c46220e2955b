//! Directives: from files to one list of tokens, each with the guesses that may change it.

mod conditions;
mod includes;
mod macros;
mod off_text;
mod sources;

use std::mem::take;
use std::rc::Rc;

use conditions::{Conditional, Conditions, VERSION_MACROS};
use includes::{Includes, called_file};
use macros::{Macro, Macros};
use off_text::Skimmer;
pub(super) use off_text::{DEFAULTS, OffText, WORK_GROUP_SIZE};
use sources::Source;
pub(super) use sources::Sources;

use super::errors::{Unknown, Unreadable};
use super::expr::{Names, evaluate};
use super::guess::{Basis, Guess, Guesses, Trace};
use super::lex::{Kind, Token, lex_piece, spell};
use crate::files::list_folders;
use crate::prelude::*;
use crate::{Fault, Location, Result};

/// The pragmas that stand for no text.
const HARMLESS_PRAGMAS: [&str; 8] =
    ["optimize", "optionNV", "debug", "STDGL", "region", "endregion", "mark", "warning"];

#[derive(Default)]
pub(super) struct Output {
    pub tokens: Vec<Token>,
    /// Each directive that the scanner has to know of, with the number of tokens before it.
    pub skipped: Vec<(usize, Skipped)>,
    /// For each `#version` but the first, the number of tokens before it.
    pub stages: Vec<usize>,
    pub off_text: OffText,
    /// What may change any part of the text.
    pub everywhere: Basis,
    /// Whether a reading for Vulkan may come out differently.
    pub differs_for_vulkan: bool,
    /// Whether the shader may do arithmetic on a `buffer_reference`.
    pub steps_references: bool,
    /// The tokens that were read and made.
    pub cost: usize,
}

#[derive(Clone)]
pub(super) enum Skipped {
    Error(Stop),
    MissingInclude(Fault),
    /// An engine's own directive. One that would bring in a file has a note for later messages.
    Placeholder {
        line: String,
        at: Location,
        import_note: Option<Fault>,
    },
}

/// An `#error`.
#[derive(Clone)]
pub(super) struct Stop {
    pub fault: Fault,
    pub at: Location,
    pub under: Basis,
}

struct Preprocessor<'a, 'f> {
    output: Output,
    macros: Macros,
    conditions: Conditions,
    includes: Includes<'a, 'f>,
    skimmer: Skimmer,
    /// The macros that have the host's value.
    from_host: BTreeSet<Arc<str>>,
    /// Text that is not expanded yet. A macro's arguments may span an `#if`.
    unexpanded: Vec<Token>,
    /// What the [`Kind::Skipped`] tokens stand for.
    skipped: Vec<Skipped>,
    /// For the next token of text.
    trace: Trace,
    /// Of the text so far, before macros are expanded.
    braces: isize,
    is_in_statement: bool,
    /// The macros before the shader's first `#version`, which each later one starts from.
    before_version: Option<BTreeMap<Arc<str>, Rc<Macro>>>,
    /// Whether the version is one in which every compiler joins a comment's lines.
    joins_lines: bool,
    /// Before version 330, `#line 7` makes the next line 8 in glslang, and 7 in Mesa.
    disputes_line_numbers: bool,
}

/// Takes the `reversed` guesses the other way.
pub(super) fn run(
    sources: &mut Sources<'_>,
    reversed: &BTreeSet<Guess>,
    is_vulkan: bool,
) -> Result<(Output, Guesses)> {
    let (options, roots) = (sources.options, sources.roots.clone());
    let conditions = Conditions {
        guesses: Guesses { reversed: reversed.clone(), questions: Vec::new() },
        undefined: options.undefined.iter().map(|name| name.as_str().into()).collect(),
        is_final: sources.is_final,
        is_vulkan,
        ..Conditions::default()
    };
    let mut preprocessor = Preprocessor {
        output: Output::default(),
        macros: Macros::new(),
        conditions,
        includes: Includes::new(sources),
        skimmer: Skimmer::default(),
        from_host: options.defines.iter().map(|(name, _)| name.as_str().into()).collect(),
        unexpanded: Vec::new(),
        skipped: Vec::new(),
        trace: Trace::default(),
        braces: 0,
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
    roots.iter().try_for_each(|root| preprocessor.read_file(root, false))?;
    preprocessor.flush()?;
    let Preprocessor { mut output, conditions, macros, includes, skimmer, .. } = preprocessor;
    output.everywhere.add(&includes.by_macros);
    output.off_text = skimmer.found;
    output.differs_for_vulkan = conditions.asks_for_vulkan || skimmer.has_redefinition;
    output.cost = includes.tokens + macros.spent;
    Ok((output, conditions.guesses))
}

impl Preprocessor<'_, '_> {
    fn read_file(&mut self, source: &Source, is_imported: bool) -> Result<()> {
        let ends_comments = self.conditions.guesses.reversed.contains(&Guess::CommentsContinue);
        let lines = match &source.lexed.with_ended_comments {
            Some((_, lines)) if ends_comments => lines,
            _ => &source.lexed.lines,
        };
        self.includes.open.push((source.clone(), is_imported));
        let mut open: Vec<Conditional<'_>> = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let Preprocessor { conditions, macros, includes, skimmer, trace, .. } = self;
            includes.count_tokens(line.len(), &line[0].at)?;
            let is_directive = line[0].is("#");
            // Qualifiers that are switched off would belong to the declaration that follows.
            if is_directive && skimmer.interrupt() {
                trace.own.add(&trace.under);
            }
            if is_directive && conditions.step(line, &mut open, macros, trace)? {
                continue;
            }
            match open.last().and_then(|last| last.off.as_ref()) {
                Some(reason) => skimmer.line(line, (reason, &trace.under), macros, includes)?,
                None if is_directive => self.directive(line, lines.get(index + 1), source)?,
                None => self.text(line, source, is_imported)?,
            }
        }
        self.includes.open.pop();
        if let (Some((at, _)), false) = (&source.lexed.with_ended_comments, self.joins_lines) {
            let unknown = Unknown::Comment { at: at.clone() };
            let everywhere = &mut self.output.everywhere;
            self.conditions.guesses.ask(Guess::CommentsContinue, unknown, everywhere);
        }
        let Some(Conditional { opening, .. }) = open.last() else { return Ok(()) };
        let (what, at) = (format!("`{}`", spell(opening)), opening[0].at.clone());
        Err(Unreadable::Open { what, at, ends: "ends", end: "#endif" }.into())
    }

    fn text(&mut self, line: &[Token], source: &Source, is_imported: bool) -> Result<()> {
        let may_be_call = !self.is_in_statement && !self.macros.is_defined(&line[0].text);
        if let Some(name) = may_be_call.then(|| called_file(line, self.braces > 0)).flatten() {
            return self.include(line, Some(name), source);
        }
        for (index, token) in line.iter().enumerate() {
            // A constant is a default too, as in `#ifndef N` and `const int N = 4;`.
            if token.is("=") && line[0].is("const") {
                self.conditions.answer(&line[index - 1].text, false, &mut self.trace.under);
            }
            self.braces += isize::from(token.is("{")) - isize::from(token.is("}"));
            self.is_in_statement = !token.is_any(&[";", "{", "}"]);
            let next = Trace { under: self.trace.under.clone(), ..Trace::default() };
            let mut token =
                Token { trace: std::mem::replace(&mut self.trace, next), ..token.clone() };
            token.at.is_imported = is_imported;
            self.unexpanded.push(token);
        }
        Ok(())
    }

    /// Any directive but the conditional ones. Those that GLSL lacks are an engine's own.
    fn directive(
        &mut self,
        line: &[Token],
        next: Option<&Vec<Token>>,
        from: &Source,
    ) -> Result<()> {
        let [Token { at, .. }, keyword, operands @ ..] = line else { return Ok(()) };
        match (&*keyword.text, operands) {
            ("define", [name, definition @ ..]) => self.define(name, definition, next)?,
            ("undef", [Token { text: name, .. }, ..]) => {
                self.from_host.remove(name);
                self.conditions.undefined.insert(name.clone());
                self.set(name, None)?;
            }
            ("version", [number @ Token { kind: Kind::Number, .. }, profile @ ..]) => {
                if self.includes.open.len() == 1 && from.shown == self.includes.sources.path() {
                    self.start_stage(line)?;
                }
                self.version(&number.text, profile.first().map_or("", |profile| &profile.text))?;
            }
            ("extension", [name, _, behaviour, ..]) if !behaviour.is("disable") => {
                self.output.steps_references |= name.is("GL_EXT_buffer_reference2");
                if behaviour.is("require") {
                    self.predefine(&name.text, "1")?;
                }
            }
            ("line", [_, ..]) => self.line(operands)?,
            ("error", _) => {
                let fault = Unreadable::Stops { line: spell(line), at: at.clone() }.into();
                let under = self.trace.under.clone();
                self.skip(Skipped::Error(Stop { fault, at: at.clone(), under }), at);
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

    /// Follows `#line`, whose `operands` give the next line's number, and perhaps the file's.
    fn line(&mut self, operands: &[Token]) -> Result<()> {
        self.flush()?;
        let mut basis = self.trace.under.clone();
        let (line, file) = line_numbers(&self.macros.expand_aside(operands, &mut basis)?);
        let next = operands[0].at.line + 1;
        let line = line.filter(|_| !self.disputes_line_numbers);
        self.macros.line_shift = line.map(|line| line.wrapping_sub(next));
        if let Some(file) = file {
            let at = &operands[0].at;
            let value = match file {
                Some(file) => Token::new(Kind::Number, &file.to_string(), at),
                None => Token::new(Kind::Other, "__FILE__", at),
            };
            self.set("__FILE__", Some(Macro::object(vec![value])))?;
            self.macros.bases.insert("__FILE__".into(), basis.clone());
        }
        self.macros.bases.insert("__LINE__".into(), basis);
        Ok(())
    }

    /// An engine finds files in its own way, so only GLSL's own `#include` has to be found.
    fn include(&mut self, line: &[Token], name: Option<String>, from: &Source) -> Result<()> {
        let (at, is_import) = (line[0].at.clone(), !line[1].is("include"));
        self.includes.count(&at)?;
        let found =
            name.as_ref().map(|name| self.includes.sources.include(name, from)).transpose()?;
        match (found.flatten(), name) {
            (Some(file), _) if self.includes.enters(&file, is_import)? => {
                let is_imported = self.includes.open.last().is_some_and(|(_, it)| *it);
                self.read_file(&file, is_import || is_imported)?;
            }
            (Some(_), _) => {}
            (None, Some(name)) if !is_import => {
                let fault = match &self.includes.sources.folders(from)[..] {
                    [] => Unreadable::IncludeInText { name, at },
                    all => Unreadable::IncludeMissing { name, at, folders: list_folders(all) },
                };
                self.skip(Skipped::MissingInclude(fault.into()), &line[0].at);
            }
            (None, name) => self.skip_placeholder(line, Some(name.is_some())),
        }
        Ok(())
    }

    /// `names_a_file` is `None` unless `line` is an import.
    fn skip_placeholder(&mut self, line: &[Token], names_a_file: Option<bool>) {
        let (at, line) = (&line[0].at, spell(&line[..line.len().min(16)]));
        let import_note = names_a_file.map(|it| self.includes.skip(&line, at, it));
        self.conditions.import_note = import_note.clone().or(self.conditions.import_note.take());
        self.skip(Skipped::Placeholder { line, at: at.clone(), import_note }, at);
    }

    fn skip(&mut self, directive: Skipped, at: &Location) {
        self.unexpanded.push(Token::new(Kind::Skipped(self.skipped.len() as u32), "", at));
        self.skipped.push(directive);
    }

    /// `next` is the line after the `#define`.
    fn define(&mut self, name: &Token, tokens: &[Token], next: Option<&Vec<Token>>) -> Result<()> {
        let Token { text: name, at, .. } = name.clone();
        let new = Macro::parse(tokens)?;
        if let Some(old) = self.macros.defined.get(&name).filter(|_| self.from_host.contains(&name))
        {
            // An engine replaces `#define FAST HostValue(FAST)` with the value that the host has.
            if new.body.iter().any(|token| token.text == name) {
                return Ok(());
            }
            if !new.body.is_empty() && spell(&old.body) != spell(&new.body) {
                return Err(Unreadable::Redefined { name, at }.into());
            }
        }
        let ends_branch =
            next.and_then(|line| line.get(1)).is_some_and(|it| it.is_any(&["endif", "else"]));
        let is_like_guard = !ends_branch && new.body.iter().all(|it| it.is_any(&["1", &name]));
        self.conditions.answer(&name, is_like_guard, &mut self.trace.under);
        self.set(&name, Some(new))
    }

    /// Defines or undefines `name` for the text that follows.
    fn set(&mut self, name: &str, definition: Option<Macro>) -> Result<()> {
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

    fn predefine(&mut self, name: &str, value: &str) -> Result<()> {
        self.set(name, Some(Macro::object(lex_piece(value, &"".into())?)))
    }

    /// A file may hold several stages, each with its own `#version`, and each is compiled alone.
    fn start_stage(&mut self, line: &[Token]) -> Result<()> {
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
        self.includes.count_tokens(self.macros.defined.len(), &line[0].at)
    }

    fn version(&mut self, text: &str, profile: &str) -> Result<()> {
        let number: u32 = text.parse().unwrap_or(0);
        let is_es = profile == "es" || number == 100;
        self.joins_lines = number >= if is_es { 300 } else { 420 };
        self.disputes_line_numbers = !is_es && number < 330;
        let (is_high, is_core) = (is_es || number >= 130, !is_es && number >= 150);
        let defined = [true, is_es, profile == "es", is_high, is_core, profile == "compatibility"];
        for (name, _) in VERSION_MACROS.into_iter().zip(defined).filter(|(_, is)| *is) {
            self.predefine(name, if name == "__VERSION__" { text } else { "1" })?;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let Output { tokens, skipped, .. } = &mut self.output;
        // A whole file may come at once, so its tokens are sorted out in place.
        let (mut expanded, mut count) = (self.macros.expand_text(take(&mut self.unexpanded))?, 0);
        expanded.retain(|token| match token.kind {
            Kind::Skipped(index) => {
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

/// The one or two expressions after `#line`. A number is `None` if it cannot be worked out, as for
/// a file that is given by its name.
fn line_numbers(tokens: &[Token]) -> (Option<usize>, Option<Option<usize>>) {
    const LONGEST_EXPRESSION: usize = 32;
    let number = |tokens: &[Token]| {
        let names = Names::Macros { lookup: &|_, _| None, is_wide: false };
        usize::try_from(evaluate(tokens, names).ok()?.integer().ok()?).ok()
    };
    // Nothing stands between the two, so the first is the longest start that has a value.
    let mut lengths = (1..=tokens.len().min(LONGEST_EXPRESSION)).rev();
    match lengths.find_map(|len| Some((number(&tokens[..len])?, &tokens[len..]))) {
        Some((line, [])) => (Some(line), None),
        Some((line, [first, ..])) if first.text.starts_with('"') => (Some(line), Some(None)),
        Some((line, file)) => (number(file).and(Some(line)), Some(number(file))),
        None => (None, Some(None)),
    }
}
