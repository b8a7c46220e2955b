//! Directives: from files to one list of tokens.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::evaluate::{Names, evaluate};
use super::lex::{Kind, Token, lex, spell};
use super::macros::{Macro, Macros};
use super::{Files, Result, limits};

#[derive(Default)]
pub struct Output {
    pub tokens: Vec<Token>,
    pub may_be_webgl: bool,
    /// Names that come before a `{` in text that is switched off, and where that is.
    pub switched_off: HashMap<Rc<str>, Rc<str>>,
}

pub fn run(
    files: &mut dyn Files,
    path: &str,
    defines: &[(String, String)],
    include_dirs: &[String],
) -> Result<Output> {
    let file = files.locate(Path::new(path)).ok_or_else(|| {
        format!("there is no shader file {path:?}: paths start at the folder of your Cargo.toml")
    })?;
    let mut preprocessor = Preprocessor { files, include_dirs, state: State::default() };
    for (name, value) in defines {
        preprocessor.state.predefine(name, value)?;
        preprocessor.state.from_host.insert(name.as_str().into());
    }
    preprocessor.read_file(path.into(), file)?;
    preprocessor.state.flush()?;
    Ok(preprocessor.state.output)
}

struct Preprocessor<'a> {
    files: &'a mut dyn Files,
    include_dirs: &'a [String],
    state: State,
}

#[derive(Default)]
struct State {
    macros: Macros,
    from_host: HashSet<Rc<str>>,
    /// Text that is not expanded yet. A macro's arguments may span an `#if`.
    unexpanded: Vec<Token>,
    output: Output,
    lexed: HashMap<PathBuf, Rc<Vec<Vec<Token>>>>,
    once: HashSet<PathBuf>,
    /// The files being read: as written, and as located.
    open: Vec<(PathBuf, PathBuf)>,
    bytes: usize,
    tokens: usize,
    includes: usize,
}

/// An `#if` that has not ended.
struct Conditional<'a> {
    opening: &'a [Token],
    /// Whether a branch was taken, or none can be.
    settled: bool,
    /// Why the text is switched off, if it is.
    off: Option<Rc<str>>,
}

impl Preprocessor<'_> {
    fn read_file(&mut self, shown: PathBuf, file: PathBuf) -> Result<()> {
        let lines = self.lines(&shown, &file)?;
        self.state.open.push((shown, file));
        let mut conditionals: Vec<Conditional<'_>> = Vec::new();
        let mut previous: Option<&Token> = None;
        for line in lines.iter() {
            let (directive, off) =
                (line[0].is("#"), conditionals.last().and_then(|last| last.off.clone()));
            self.state.count_tokens(line)?;
            match (directive, off) {
                (true, _) if self.state.conditional(line, &mut conditionals)? => {}
                (true, None) => self.directive(line)?,
                (true, Some(_)) => {}
                (false, None) => self.state.unexpanded.extend_from_slice(line),
                (false, Some(reason)) => {
                    for token in line {
                        if let Some(name) = previous.filter(|name| {
                            token.is("{")
                                && name.kind == Kind::Word
                                && !name.is("else")
                                && !name.is("do")
                        }) {
                            self.state
                                .output
                                .switched_off
                                .entry(name.text.clone())
                                .or_insert(reason.clone());
                        }
                        previous = Some(token);
                    }
                }
            }
        }
        self.state.open.pop();
        match conditionals.last() {
            Some(Conditional { opening, .. }) => {
                Err(format!("`{}` at {} never ends: add `#endif`", spell(opening), opening[0].at))
            }
            None => Ok(()),
        }
    }

    fn lines(&mut self, shown: &Path, file: &Path) -> Result<Rc<Vec<Vec<Token>>>> {
        if let Some(lines) = self.state.lexed.get(file) {
            return Ok(lines.clone());
        }
        let name: Rc<str> = shown.to_string_lossy().replace('\\', "/").into();
        let bytes = self
            .files
            .load(file, limits::SOURCE_BYTES + 1)
            .map_err(|error| format!("cannot read {name}: {error}"))?;
        self.state.bytes += bytes.len();
        if self.state.bytes > limits::SOURCE_BYTES {
            let limit = limits::SOURCE_BYTES >> 20;
            return Err(format!(
                "with {name}, the shader is past the size limit of {limit} MiB: move the blocks to a file of their own"
            ));
        }
        if bytes.len() > 8 && bytes[..4].contains(&0) {
            return Err(format!(
                "{name} starts with NUL bytes, as UTF-16 and SPIR-V do: save it as UTF-8 text"
            ));
        }
        let lines = Rc::new(lex(&String::from_utf8_lossy(&bytes), &name)?);
        self.state.lexed.insert(file.into(), lines.clone());
        Ok(lines)
    }

    /// Any directive but the conditional ones. Those that GLSL lacks are an engine's own.
    fn directive(&mut self, line: &[Token]) -> Result<()> {
        let (state, at) = (&mut self.state, &line[0].at);
        let [_, keyword, operands @ ..] = line else { return Ok(()) };
        match (&*keyword.text, operands) {
            ("define", [name, definition @ ..]) => {
                state.flush()?;
                let definition = Macro::parse(definition)?;
                let from_host = state
                    .macros
                    .defined
                    .get(&name.text)
                    .filter(|_| state.from_host.contains(&name.text));
                if from_host.is_some_and(|host| {
                    !definition.body.is_empty() && spell(&host.body) != spell(&definition.body)
                }) {
                    let name = &name.text;
                    return Err(format!(
                        "`{name}` has another value at {at} than in `defines(...)`: remove one, or put this one under `#ifndef {name}`"
                    ));
                }
                state.macros.defined.insert(name.text.clone(), Rc::new(definition));
            }
            ("undef", [name, ..]) => {
                state.flush()?;
                state.macros.defined.remove(&name.text);
                state.from_host.remove(&name.text);
            }
            ("version", [number @ Token { kind: Kind::Number, .. }, profile @ ..]) => {
                state.version(&number.text, profile.first().map_or("", |profile| &profile.text))?;
            }
            ("pragma", [once]) if once.is("once") => {
                state.once.extend(state.open.last().map(|(_, file)| file.clone()))
            }
            ("error", _) => state.fault(
                line,
                format!(
                    "the shader stops at {at} with `{}`: pass what it needs in `defines(...)`",
                    spell(line)
                ),
            ),
            ("include", [first, ..]) => {
                let text = spell(operands);
                let name = match first.text.as_bytes() {
                    [b'"', _, ..] => Some(first.text.trim_matches('"')),
                    [b'<', ..] => text[1..].split_once('>').map(|(name, _)| name),
                    _ => None,
                };
                if let Some(name) = name {
                    self.include(&name.replace('\\', "/"), line)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn include(&mut self, name: &str, line: &[Token]) -> Result<()> {
        let (state, at) = (&mut self.state, &line[0].at);
        state.includes += 1;
        if state.includes > limits::INCLUDES {
            return Err(format!(
                "the `#include` at {at} is past the limit of {}: add `#pragma once` to the files",
                limits::INCLUDES
            ));
        }
        let beside =
            state.open.last().and_then(|(shown, _)| shown.parent()).unwrap_or(Path::new(""));
        let folders: Vec<&Path> =
            [beside].into_iter().chain(self.include_dirs.iter().map(Path::new)).collect();
        // Engines write "/lib/a.glsl" for a file under one of their own folders.
        let mut candidates = folders.iter().map(|folder| folder.join(name.trim_start_matches('/')));
        let Some((shown, file)) =
            candidates.find_map(|path| self.files.locate(&path).map(|file| (path, file)))
        else {
            let folders: Vec<_> = folders
                .iter()
                .map(|folder| {
                    if folder.as_os_str().is_empty() {
                        ".".into()
                    } else {
                        folder.to_string_lossy()
                    }
                })
                .collect();
            let message = format!(
                "cannot find {name:?}, which {at} includes, in `{}`: add its folder to `include_dirs(...)`",
                folders.join("`, `")
            );
            state.fault(line, message);
            return Ok(());
        };
        if state.once.contains(&file) {
            return Ok(());
        }
        // A file with a guard may be entered a second time, but never a third.
        let mut entries = state.open.iter().enumerate().filter(|(_, (_, open))| *open == file);
        if let (Some((first, _)), Some((second, _))) = (entries.next(), entries.next()) {
            let chain: Vec<_> = state.open[first..=second]
                .iter()
                .map(|(shown, _)| shown.to_string_lossy())
                .collect();
            return Err(format!(
                "the includes form a cycle, {}: break it, or add `#pragma once`",
                chain.join(" -> ")
            ));
        }
        if state.open.len() > limits::INCLUDE_DEPTH {
            return Err(format!(
                "the `#include` at {at} is past the depth limit of {}: flatten the files",
                limits::INCLUDE_DEPTH
            ));
        }
        self.read_file(shown, file)
    }
}

impl State {
    /// Handles `line` if it is `#if`, `#else` or one of their kin.
    fn conditional<'a>(
        &mut self,
        line: &'a [Token],
        open: &mut Vec<Conditional<'a>>,
    ) -> Result<bool> {
        let (at, keyword) = (&line[0].at, line.get(1).map_or("", |keyword| &keyword.text));
        let mut current = match keyword {
            "if" | "ifdef" | "ifndef" if open.len() == limits::NESTING => {
                return Err(format!(
                    "the `#{keyword}` at {at} nests past the limit of {}: flatten the conditions",
                    limits::NESTING
                ));
            }
            "if" | "ifdef" | "ifndef" => Conditional { opening: line, settled: false, off: None },
            "elif" | "else" | "endif" => open
                .pop()
                .ok_or_else(|| format!("the `#{keyword}` at {at} has no `#if`: remove it"))?,
            _ => return Ok(false),
        };
        if keyword == "endif" {
            return Ok(true);
        }
        current.off = open.last().and_then(|outer| outer.off.clone());
        if current.off.is_some() {
            current.settled = true;
        } else if current.settled {
            current.off = Some(
                format!("under the `#{keyword}` at {at}, after a branch that is taken").into(),
            );
        } else if self.holds(line)? {
            current.settled = true;
        } else {
            current.off = Some(format!("under `{}` at {at}, which is false", spell(line)).into());
        }
        open.push(current);
        Ok(true)
    }

    fn holds(&mut self, line: &[Token]) -> Result<bool> {
        let outcome = match (&*line[1].text, &line[2..]) {
            ("else", _) => Ok(true),
            (keyword @ ("ifdef" | "ifndef"), [name, ..]) => {
                Ok(self.macros.defined.contains_key(&name.text) == (keyword == "ifdef"))
            }
            (_, condition) => {
                let tokens = self.macros.expand(condition.to_vec(), true, 0)?;
                let is_defined = |name: &str| self.macros.defined.contains_key(name);
                evaluate(&tokens, Names::Macros(&is_defined)).map(|value| value.value() != 0)
            }
        };
        Ok(outcome.unwrap_or_else(|cause| {
            let (keyword, at) = (&line[1].text, &line[0].at);
            self.fault(line, format!("cannot evaluate the `#{keyword}` at {at}, since {cause}: correct it, or pass the host's macros in `defines(...)`"));
            true
        }))
    }

    fn version(&mut self, number: &str, profile: &str) -> Result<()> {
        self.flush()?;
        self.predefine("__VERSION__", number)?;
        if profile == "es" || number == "100" {
            self.output.may_be_webgl |= number == "300";
            self.predefine("GL_FRAGMENT_PRECISION_HIGH", "1")?;
            self.predefine("GL_ES", "1")
        } else if profile == "compatibility" {
            self.predefine("GL_compatibility_profile", "1")
        } else if number >= "150" {
            self.predefine("GL_core_profile", "1")
        } else {
            Ok(())
        }
    }

    fn predefine(&mut self, name: &str, value: &str) -> Result<()> {
        let body = lex(value, &"defines(...)".into())?.concat();
        self.macros.defined.insert(name.into(), Rc::new(Macro::object(body)));
        Ok(())
    }

    fn fault(&mut self, line: &[Token], message: String) {
        self.unexpanded.push(Token::new(Kind::Fault, &message, &line[0].at));
    }

    fn flush(&mut self) -> Result<()> {
        let mut tokens = self.macros.expand(std::mem::take(&mut self.unexpanded), false, 0)?;
        self.output.tokens.append(&mut tokens);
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
