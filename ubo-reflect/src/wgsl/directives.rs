//! Files to one list of tokens. This follows `#` directives, and leaves function bodies out.
//!
//! Every branch that the host may take is kept, and its tokens are marked with the doubt.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use ubo_layout::{BlockKind, shown};

use super::composers::{Dialect, Signs};
use super::conditions::{Chain, Setting, Settings, Truth};
use super::dialects::{Line, Step};
use super::errors::{Error, limits};
use super::includes::{import_list, import_path, target_len};
use super::predeclared::type_named;
use super::store::Store;
use super::templates::Templates;
use super::tokens::{Cursor, Token, is_name, is_word, placeholder};
use crate::fault::{Fault, Result};
use crate::files::{FoundFile, Loader, include_folders, list_folders};
use crate::location::Location;
use crate::options::ReadOptions;
use crate::shader::SwitchedOff;
use crate::usage::Usage;

/// All the text of one shader that has been read so far.
pub(super) struct Text<'a> {
    pub loader: Loader<'a>,
    pub options: &'a ReadOptions,
    pub dialect: Dialect<'a>,
    pub signs: Signs,
    templates: Templates<'a>,
    /// Where the next text that tokens borrow is kept.
    store: &'a Store,
    pub tokens: Vec<Token<'a>>,
    files: Vec<Location>,
    doubts: Vec<Fault>,
    pub settings: Settings<'a>,
    /// The names that the text gives more than one value.
    pub redefined: HashMap<&'a str, Location>,
    /// The files that the current module has at its top level, each with the doubt it came under.
    pub included: HashSet<(String, Option<u32>)>,
    /// The files that an `#import` has found to have a `#define_import_path`.
    module_files: HashSet<String>,
    /// The files that are being read, outermost first.
    open: Vec<String>,
    /// The first include that was not found.
    pub missing: Option<Fault>,
    pub switched_off: BTreeMap<Arc<str>, SwitchedOff>,
    pub unclosed: Option<Location>,
    pub has_syntax_error: Cell<bool>,
    pub usage: Usage,
}

#[derive(Clone, Copy, Default)]
struct State {
    is_off: bool,
    doubt: Option<u32>,
    /// Inside a function: how many braces are open, and the line of its `fn`.
    function: Option<(usize, u32)>,
}

/// An `#if` that has not ended.
#[derive(Default)]
struct Conditional {
    chain: Chain,
    outer: State,
    /// Whether the braces of this branch count after it. Only one branch's may, since each may open
    /// the same function.
    keeps_braces: bool,
    function_after: Option<(usize, u32)>,
    at: Location,
}

impl<'a> Text<'a> {
    pub fn new(
        loader: Loader<'a>,
        options: &'a ReadOptions,
        dialect: Dialect<'a>,
        store: &'a Store,
        is_final: bool,
    ) -> Text<'a> {
        let mut settings = Settings::new(options, is_final);
        if let Dialect::NagaOil(hoisted) = dialect {
            for (name, value) in hoisted {
                settings.set(name, Setting::Value(value.as_deref().unwrap_or("true")));
            }
        }
        Text {
            loader,
            options,
            dialect,
            signs: Signs { follows_c: options.c_preprocessor, ..Signs::default() },
            templates: Templates::new(options),
            store,
            tokens: Vec::with_capacity(512),
            files: Vec::new(),
            doubts: Vec::new(),
            settings,
            redefined: HashMap::new(),
            included: HashSet::new(),
            module_files: HashSet::new(),
            open: Vec::new(),
            missing: None,
            switched_off: BTreeMap::new(),
            unclosed: None,
            has_syntax_error: Cell::new(false),
            usage: Usage::of_text(),
        }
    }

    pub fn at(&self, token: &Token<'_>) -> Location {
        Location { line: token.line as usize, ..self.files[token.file as usize].clone() }
    }

    pub fn doubt(&self, token: &Token<'_>) -> Option<Fault> {
        token.doubt.map(|index| self.doubts[index as usize].clone())
    }

    fn add_doubt(&mut self, doubt: Fault) -> Option<u32> {
        self.doubts.push(doubt);
        Some(self.doubts.len() as u32 - 1)
    }

    /// Adds the tokens of a file, and returns its text. With `doubt`, the host may leave it out.
    pub fn add(
        &mut self,
        found: &FoundFile,
        text: String,
        is_imported: bool,
        doubt: Option<u32>,
    ) -> Result<&'a str> {
        let at = Location { file: found.shown.as_str().into(), line: 0, is_imported };
        if self.files.len() == limits::FILES {
            return Err(Error::PastLimit { at, limit: limits::FILES, what: "files" }.into());
        }
        let text = self.templates.fill(text, &found.shown, &mut self.loader)?;
        let text = Store::keep(&mut self.store, text);
        self.files.push(at);
        self.open.push(found.file.clone());
        let cursor = Cursor::new(text, self.files.len() as u32 - 1);
        let outcome = self.scan(cursor, State { doubt, ..State::default() });
        self.open.pop();
        outcome.map(|()| text)
    }

    fn scan(&mut self, mut cursor: Cursor<'a>, mut state: State) -> Result<()> {
        let mut conditionals: Vec<Conditional> = Vec::new();
        let mut since_directive = cursor.clone();
        let end = loop {
            let is_skipping = state.is_off || state.function.is_some();
            if is_skipping {
                cursor.skip_code(|name| self.usage.note(name));
            }
            let before = cursor.blank();
            if cursor.is_at_directive() && is_directive(cursor.clone()) {
                if let (true, None, Some(open)) =
                    (state.is_off, state.function, conditionals.last())
                {
                    let len = since_directive.rest().len() - cursor.rest().len();
                    let mut off = Cursor::new(&since_directive.rest()[..len], 0);
                    let words = std::iter::repeat_with(|| off.next().text);
                    self.switch_off(words.take_while(|word| !word.is_empty()), &open.at);
                }
                self.directive(&mut cursor, &mut state, &mut conditionals)?;
                since_directive = cursor.clone();
                continue;
            }
            let token = Token { before, doubt: state.doubt, ..cursor.next() };
            state.function = match (token.text, state.function) {
                ("", _) => break token,
                _ if state.is_off => continue,
                ("{", Some((depth, line))) => Some((depth + 1, line)),
                ("}", Some((depth, line))) => (depth > 1).then(|| (depth - 1, line)),
                (_, Some(_)) => continue,
                (text, None) => {
                    self.push(token)?;
                    (text == "fn").then_some((0, token.line))
                }
            };
        };
        if let Some(line) = cursor.open_comment {
            let at = self.at(&Token { line, ..end });
            return Err(Error::Unpaired { directive: "/*".into(), at, partner: "*/" }.into());
        }
        if let (Some((_, line)), None) = (state.function, &self.unclosed) {
            self.unclosed = Some(self.at(&Token { line, ..end }));
        }
        conditionals.pop().map_or(Ok(()), |Conditional { at, .. }| {
            Err(Error::Unpaired { directive: "#if".into(), at, partner: "#endif" }.into())
        })
    }

    /// Adds `token`. A value that is written against a word becomes a part of it, as in `vec#{N}`.
    fn push(&mut self, token: Token<'a>) -> Result<()> {
        let may_join = token.before.is_empty() && token.text.starts_with(['#', '$', '{']);
        match may_join.then(|| self.joined_to_last(&token)).flatten() {
            Some(word) => {
                self.loader.spend(&self.files[token.file as usize].file, word.len())?;
                let last = self.tokens.last_mut().expect("a token was joined to");
                last.text = Store::keep(&mut self.store, word);
            }
            None => self.tokens.push(token),
        }
        Ok(())
    }

    fn joined_to_last(&self, token: &Token<'a>) -> Option<String> {
        let (name, suffix, _) = placeholder(token.text)?;
        let is_beside = |last: &&Token<'_>| (last.file, last.line) == (token.file, token.line);
        let last = self.tokens.last().filter(is_beside).filter(|last| is_word(last.text))?;
        let Setting::Value(value) = self.settings.get(name)? else { return None };
        Some([last.text, value, suffix].concat()).filter(|word| is_word(word))
    }

    /// Notes the structs and blocks among `words`, which the condition `at` switches off.
    pub fn switch_off(&mut self, words: impl Iterator<Item = &'a str>, at: &Location) {
        let (mut previous, mut is_block) = ("", false);
        for word in words {
            is_block = word != ";" && (is_block || previous == "<" && block_kind(word).is_some());
            let is_declared =
                previous == "struct" || is_block && matches!(previous, ">" | ":" | "::");
            if is_declared && is_name(word) && type_named(word).is_none() {
                let reason = format!("under a condition at {at} that does not hold").into();
                // A declaration under a condition that is still open is read, and never gets here.
                let off = SwitchedOff { reason, is_block, at: at.clone(), open_macros: Vec::new() };
                self.switched_off.insert(word.into(), off);
            }
            previous = word;
        }
    }

    fn directive(
        &mut self,
        cursor: &mut Cursor<'a>,
        state: &mut State,
        conditionals: &mut Vec<Conditional>,
    ) -> Result<()> {
        let hash = Token { doubt: state.doubt, ..cursor.take(1) };
        let (keyword, at) = (cursor.next(), self.at(&hash));
        let name = keyword.text;
        self.signs.follows_c |= name == "include";
        if matches!(name, "import" | "include") && !state.is_off && state.function.is_none() {
            return self.import(cursor, hash, name == "include");
        }
        if name == "import" {
            // The braces of a list of items are no function's.
            import_list(cursor);
            return Ok(());
        }
        let rest: Vec<Token<'a>> = std::iter::from_fn(|| cursor.next_on_line()).collect();
        let line = Line { keyword, rest: &rest };
        let step = self.step(line, state, &at);
        let is_hoisted = matches!(self.dialect, Dialect::NagaOil(_)) && !at.is_imported;
        match (&step, name) {
            (Step::If(_), _) => conditionals.push(Conditional {
                outer: *state,
                keeps_braces: true,
                ..Default::default()
            }),
            (Step::ElseIf(_) | Step::Else | Step::EndIf, _) => {}
            (Step::Other, _) if state.is_off => return Ok(()),
            (Step::Other, "define" | "undef") => {
                if !is_hoisted {
                    self.define(name == "define", &rest, &hash, cursor);
                }
                return Ok(());
            }
            (Step::Other, _) if name.starts_with("elif") => return Ok(()),
            (Step::Other, _) => {
                // Between declarations it is passed over, and inside one it is an error.
                self.tokens.extend(state.function.is_none().then_some(hash));
                return Ok(());
            }
        }
        let Some(open) = conditionals.last_mut() else {
            let directive = format!("#{name}");
            return Err(Error::Unpaired { directive, at, partner: "#if" }.into());
        };
        if open.keeps_braces {
            open.function_after = state.function;
        }
        *state = open.outer;
        let truth = match step {
            Step::EndIf | Step::Other => {
                state.function = open.function_after;
                conditionals.pop();
                return Ok(());
            }
            _ if state.is_off => Truth::No,
            Step::Else => Truth::Yes,
            Step::If(test) | Step::ElseIf(test) => match self.is_default(&test, cursor.clone()) {
                true => Truth::Yes,
                false => self.settings.truth(&test, false, at.clone()),
            },
        };
        let truth = open.chain.branch(truth);
        (state.is_off, open.at) = (matches!(truth, Truth::No), at);
        open.keeps_braces = matches!(truth, Truth::Yes | Truth::Unsure(_, true));
        if let Truth::Unsure(doubt, _) = truth {
            state.doubt = self.add_doubt(doubt);
        }
        Ok(())
    }

    /// What `line` does in this reading's dialect. Notes what it shows about naga_oil.
    fn step(&mut self, line: Line<'_, 'a>, state: &State, at: &Location) -> Step<'a> {
        let in_naga_oil = line.step_in_naga_oil();
        if let Some(quirk) = line.quirk() {
            self.signs.quirks.entry(quirk).or_insert_with(|| at.clone());
        }
        // naga_oil composes only the modules whose items are used, so a module proves nothing.
        if !at.is_imported {
            let define = line.define_in_naga_oil();
            self.signs.hoisted.extend(define.map(|(name, value)| (name.into(), value)));
            // It leaves any line that it does not know in the text, where naga then refuses it.
            let is_unknown = matches!(line.keyword.text, "undef" | "elif" | "elifdef" | "elifndef");
            let is_left = is_unknown && !state.is_off && state.doubt.is_none();
            self.signs.is_refused |= is_left || in_naga_oil.is_none();
        }
        match (self.dialect, in_naga_oil) {
            (Dialect::NagaOil(_), Some(step)) => step,
            _ => line.step_in_c(),
        }
    }

    /// Whether a condition starts an include guard or gives a default.
    /// A file that is missing may have given the name another value.
    fn is_default(&self, test: &[Token<'a>], mut ahead: Cursor<'a>) -> bool {
        let words = test.iter().map(|token| token.text).filter(|it| !matches!(*it, "(" | ")"));
        let &["!", "defined", name] = &words.collect::<Vec<_>>()[..] else { return false };
        self.settings.get(name).is_none()
            && [ahead.next().text, ahead.next().text] == ["#define", name]
            && (self.missing.is_none() || ahead.next_on_line().is_none())
    }

    fn define(&mut self, defines: bool, line: &[Token<'a>], hash: &Token<'a>, after: &Cursor<'a>) {
        let [name, value @ ..] = line else { return };
        let len = value.iter().map(|token| token.before.len() + token.text.len()).sum();
        let value = after.behind(len).trim();
        let setting = match self.doubt(hash) {
            Some(doubt) => Setting::Unsure(doubt),
            None if defines => Setting::Value(value),
            None => Setting::Undefined,
        };
        if let Some(Setting::Value(old)) = self.settings.set(name.text, setting) {
            self.redefined.extend((old != value).then(|| (name.text, self.at(hash))));
        }
    }

    /// An `#import` that names one whole file includes it. Any other becomes WESL's `import`.
    fn import(&mut self, cursor: &mut Cursor<'a>, hash: Token<'a>, is_include: bool) -> Result<()> {
        cursor.take(cursor.rest().len() - cursor.rest().trim_start_matches([' ', '\t']).len());
        let first = Token { doubt: hash.doubt, ..cursor.take(target_len(cursor.rest())) };
        let rest = import_list(cursor);
        let name = first.text.trim_matches(['"', '\'', '<', '>']);
        if is_include || rest.iter().all(|token| token.text == ";") {
            let is_module = self.include(name, &hash, is_include)?;
            if !is_module {
                return Ok(());
            }
        }
        let rest = rest.into_iter().map(|token| Token { doubt: hash.doubt, ..token });
        self.tokens.extend([Token { text: "#import", ..hash }, first]);
        self.tokens.extend(rest.chain([Token { text: ";", ..hash }]));
        Ok(())
    }

    /// The file `name`, with or without its extension, for a directive in the file `from`.
    pub fn find(&self, name: &str, from: &Location) -> Result<FoundFile> {
        let folders = include_folders(&from.file, &self.options.include_dirs);
        let names = ["", ".wgsl", ".wesl"].map(|extension| [name, extension].concat());
        let in_folder = |folder| names.iter().find_map(|name| self.loader.find(name, &[folder]));
        folders.iter().copied().find_map(in_folder).ok_or_else(|| {
            let (name, folders) = (shown(name), list_folders(&folders));
            Error::NoFile { name, at: from.clone(), folders }.into()
        })
    }

    /// Returns whether `name` may be one of naga_oil's modules instead.
    fn include(&mut self, name: &str, hash: &Token<'a>, is_include: bool) -> Result<bool> {
        let at = self.at(hash);
        let found = match self.find(name, &at) {
            Ok(found) => found,
            Err(fault) => {
                self.missing.get_or_insert(fault.clone());
                let doubt = self.add_doubt(fault);
                self.tokens.push(Token { doubt, ..*hash });
                return Ok(!is_include);
            }
        };
        // Declarations come once, but a file of members may serve several structs.
        let last = self.tokens.iter().rev().take(64).find(|token| token.text != "#");
        let is_top_level = last.is_none_or(|last| matches!(last.text, ";" | "}" | "fn"));
        let is_open = self.open.contains(&found.file);
        let came_under = |doubt| self.included.contains(&(found.file.clone(), doubt));
        if is_top_level && !is_open && (came_under(None) || came_under(hash.doubt)) {
            return Ok(false);
        }
        if !is_include && self.module_files.contains(&found.file) {
            return Ok(true);
        }
        let text = self.loader.load(&found)?;
        if !is_include && import_path(&text).is_some() {
            self.module_files.insert(found.file);
            return Ok(true);
        }
        if is_open {
            let is_guarded = text.contains("#ifndef") || text.contains("#pragma once");
            let cycle = || Error::Cycle { name: shown(name), at }.into();
            return is_guarded.then_some(false).ok_or_else(cycle);
        }
        if self.open.len() == limits::IMPORT_DEPTH {
            let (limit, what) = (limits::IMPORT_DEPTH, "includes inside one another");
            return Err(Error::PastLimit { at, limit, what }.into());
        }
        self.included.extend(is_top_level.then(|| (found.file.clone(), hash.doubt)));
        self.add(&found, text, at.is_imported || !is_include, hash.doubt).map(|_| false)
    }
}

pub(super) fn block_kind(address_space: &str) -> Option<BlockKind> {
    Some(match address_space {
        "uniform" => BlockKind::Uniform,
        "storage" => BlockKind::Storage,
        "immediate" | "push_constant" => BlockKind::PushConstant,
        _ => return None,
    })
}

/// `#N` at the start of a line is a value that the host gives, and so is `#{N}`.
fn is_directive(mut ahead: Cursor<'_>) -> bool {
    ahead.take(1);
    ahead.next_on_line().is_some_and(|name| name.text.starts_with(char::is_lowercase))
}
