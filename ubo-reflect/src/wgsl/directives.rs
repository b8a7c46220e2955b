//! Reads a file into the shader's list of tokens. It follows the `#` directives on the way, and
//! leaves out function bodies and switched-off text.
//!
//! ```wgsl
//! #define N 4                 // changes the settings, and leaves no token
//! #include "sky.wgsl"         // is replaced by the tokens of that file
//! #import engine::view::View  // stays, as a statement: its module is loaded only if it is needed
//! fn main() { ... }           // leaves only `fn`
//! ```
//!
//! Conditional directives are handed to `branches`. WESL's `@if` and `import` are ordinary tokens
//! here, and `contents` deals with them.

use ubo_layout::shown;

use super::branches::{OpenFunction, OpenWgslIf, ScanState};
use super::composers::DirectiveDialect;
use super::conditions::Setting;
use super::dialects::{ConditionalStep, DirectiveLine};
use super::errors::{WgslError, limits};
use super::includes::{import_list, import_path, target_len};
use super::store::TextStore;
use super::text::WgslText;
use super::tokens::{TextCursor, WgslToken};
use crate::fault::Result;
use crate::files::FoundFile;
use crate::location::Location;

/// How many tokens an include looks back, past the `#`s that skipped directives left, to tell
/// whether it is at the top level. The bound keeps the cost of many such directives linear.
const LOOK_BACK: usize = 64;

impl<'a> WgslText<'a> {
    /// Adds the tokens of the file `found`, and returns its `text` with the templates filled in.
    /// `is_imported` says whether an import led to it. With a `doubt`, the host may leave the whole
    /// file out.
    pub fn add(
        &mut self,
        found: &FoundFile,
        text: String,
        is_imported: bool,
        doubt: Option<u32>,
    ) -> Result<&'a str> {
        let at = Location { file: found.shown.as_str().into(), line: 0, is_imported };
        if self.files.len() == limits::FILES {
            return Err(WgslError::PastLimit { at, limit: limits::FILES, what: "files" }.into());
        }

        let text = self.templates.fill(text, &found.shown, &mut self.loader)?;
        let text = TextStore::keep(&mut self.store, text);
        self.files.push(at);
        self.open.push(found.file.clone());
        let cursor = TextCursor::new(text, self.files.len() as u32 - 1);
        let outcome = self.scan(cursor, ScanState { doubt, ..ScanState::default() });
        self.open.pop();
        outcome.map(|()| text)
    }

    /// Goes through one file. It follows the directives, and adds each token that is neither
    /// switched off nor in a function. A function leaves only its `fn`.
    fn scan(&mut self, mut cursor: TextCursor<'a>, mut state: ScanState) -> Result<()> {
        let mut conditionals: Vec<OpenWgslIf> = Vec::new();
        let mut since_directive = cursor.clone();
        let end = loop {
            let is_skipping = state.is_off || state.function.is_some();
            if is_skipping {
                cursor.skip_code(|name| self.usage.note(name));
            }

            let before = cursor.skip_blank();
            if cursor.is_at_directive() && is_directive(cursor.clone()) {
                // Note what the switched-off text since the last directive declares.
                if let (true, None, Some(open)) =
                    (state.is_off, state.function, conditionals.last())
                {
                    let len = since_directive.rest().len() - cursor.rest().len();
                    let mut off = TextCursor::new(&since_directive.rest()[..len], 0);
                    let words = std::iter::repeat_with(|| off.next().text);
                    self.switch_off(words.take_while(|word| !word.is_empty()), &open.at);
                }
                self.directive(&mut cursor, &mut state, &mut conditionals)?;
                since_directive = cursor.clone();
                continue;
            }

            let token = WgslToken { before, doubt: state.doubt, ..cursor.next() };
            state.function = match (token.text, state.function) {
                ("", _) => break token,
                _ if state.is_off => continue,
                ("{", Some(open)) => Some(OpenFunction { depth: open.depth + 1, ..open }),
                ("}", Some(open)) => {
                    (open.depth > 1).then(|| OpenFunction { depth: open.depth - 1, ..open })
                }
                (_, Some(_)) => continue,
                (text, None) => {
                    self.push(token)?;
                    (text == "fn").then_some(OpenFunction { depth: 0, line: token.line })
                }
            };
        };

        // Deal with whatever is still open at the end of the file.
        if let Some(line) = cursor.open_comment {
            let at = self.at(&WgslToken { line, ..end });
            return Err(WgslError::Unpaired { directive: "/*".into(), at, partner: "*/" }.into());
        }
        if let (Some(OpenFunction { line, .. }), None) = (state.function, &self.unclosed) {
            self.unclosed = Some(self.at(&WgslToken { line, ..end }));
        }
        conditionals.pop().map_or(Ok(()), |OpenWgslIf { at, .. }| {
            Err(WgslError::Unpaired { directive: "#if".into(), at, partner: "#endif" }.into())
        })
    }

    /// Reads and follows the directive whose `#` is next in `cursor`.
    fn directive(
        &mut self,
        cursor: &mut TextCursor<'a>,
        state: &mut ScanState,
        conditionals: &mut Vec<OpenWgslIf>,
    ) -> Result<()> {
        let hash = WgslToken { doubt: state.doubt, ..cursor.take(1) };
        let (keyword, at) = (cursor.next(), self.at(&hash));
        let name = keyword.text;
        // naga_oil has no `#include`.
        self.signs.follows_c |= name == "include";
        if matches!(name, "import" | "include") && !state.is_off && state.function.is_none() {
            return self.import(cursor, hash, name == "include");
        }
        if name == "import" {
            // Skip the whole list of items, or its braces would be taken for a function's.
            import_list(cursor);
            return Ok(());
        }

        let rest: Vec<WgslToken<'a>> = std::iter::from_fn(|| cursor.next_on_line()).collect();
        let step = self.step(DirectiveLine { keyword, rest: &rest }, state, &at);
        if !matches!(step, ConditionalStep::Other) {
            return self.follow_conditional(step, name, at, cursor, state, conditionals);
        }

        // In naga_oil's reading, the shader's own `#define`s were applied before its first line.
        let is_hoisted = matches!(self.dialect, DirectiveDialect::NagaOil(_)) && !at.is_imported;
        match name {
            _ if state.is_off => {}
            "define" | "undef" if is_hoisted => {}
            "define" | "undef" => self.define(name == "define", &rest, &hash, cursor),
            // naga_oil has no `#elif`, and its reading skips the line.
            _ if name.starts_with("elif") => {}
            // An unknown directive leaves its `#`. That is skipped between declarations, but is an
            // error inside one, where the directive may stand for members.
            _ => self.tokens.extend(state.function.is_none().then_some(hash)),
        }
        Ok(())
    }

    /// Follows a `#define`, or an `#undef` if not `is_define`. `line` has the tokens after the
    /// keyword, and `after` is at their end.
    fn define(
        &mut self,
        is_define: bool,
        line: &[WgslToken<'a>],
        hash: &WgslToken<'a>,
        after: &TextCursor<'a>,
    ) {
        let [name, value @ ..] = line else { return };
        // The value is kept as text, and is split into tokens again where it is used.
        let len = value.iter().map(|token| token.before.len() + token.text.len()).sum();
        let value = after.behind(len).trim();
        let setting = match self.doubt(hash) {
            Some(doubt) => Setting::Unsure(doubt),
            None if is_define => Setting::Value(value),
            None => Setting::Undefined,
        };
        if let Some(Setting::Value(old)) = self.settings.set(name.text, setting) {
            self.redefined.extend((old != value).then(|| (name.text, self.at(hash))));
        }
    }

    /// Follows an `#import` or `#include`, whose keyword `cursor` has just passed. One that names a
    /// whole file that is no module includes its text. Any other `#import` is added as the tokens
    /// of a statement, `#import a::b;`, which `contents` reads like WESL's `import`.
    fn import(
        &mut self,
        cursor: &mut TextCursor<'a>,
        hash: WgslToken<'a>,
        is_include: bool,
    ) -> Result<()> {
        let spaces = cursor.rest().len() - cursor.rest().trim_start_matches([' ', '\t']).len();
        cursor.take(spaces);
        let target = WgslToken { doubt: hash.doubt, ..cursor.take(target_len(cursor.rest())) };
        let rest = import_list(cursor);

        let name = target.text.trim_matches(['"', '\'', '<', '>']);
        if is_include || rest.iter().all(|token| token.text == ";") {
            let is_module = self.include(name, &hash, is_include)?;
            if !is_module {
                return Ok(());
            }
        }

        let rest = rest.into_iter().map(|token| WgslToken { doubt: hash.doubt, ..token });
        self.tokens.extend([WgslToken { text: "#import", ..hash }, target]);
        self.tokens.extend(rest.chain([WgslToken { text: ";", ..hash }]));
        Ok(())
    }

    /// Adds the text of the file `name`, for the directive that starts at `hash`. Returns `true` if
    /// it added none because `name` may be one of naga_oil's modules instead.
    fn include(&mut self, name: &str, hash: &WgslToken<'a>, is_include: bool) -> Result<bool> {
        let at = self.at(hash);
        let found = match self.find(name, &at) {
            Ok(found) => found,
            Err(fault) => {
                self.missing.get_or_insert(fault.clone());
                // The `#` stays with this doubt, so a struct that has the include inside fails with
                // it.
                let doubt = self.add_doubt(fault);
                self.tokens.push(WgslToken { doubt, ..*hash });
                return Ok(!is_include);
            }
        };

        // A file of declarations is included once, but a file of members may serve several structs.
        // The token before the include tells which this is.
        let last = self.tokens.iter().rev().take(LOOK_BACK).find(|token| token.text != "#");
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

        // A file that includes itself adds nothing if it has a guard, and is a cycle if it has
        // none.
        if is_open {
            let is_guarded = text.contains("#ifndef") || text.contains("#pragma once");
            let cycle = || WgslError::Cycle { name: shown(name), at }.into();
            return is_guarded.then_some(false).ok_or_else(cycle);
        }
        if self.open.len() == limits::IMPORT_DEPTH {
            let (limit, what) = (limits::IMPORT_DEPTH, "includes inside one another");
            return Err(WgslError::PastLimit { at, limit, what }.into());
        }

        self.included.extend(is_top_level.then(|| (found.file.clone(), hash.doubt)));
        self.add(&found, text, at.is_imported || !is_include, hash.doubt).map(|_| false)
    }
}

/// Whether the `#` that is next in `ahead` starts a directive, whose keyword is in lower case. `#N`
/// and `#{N}` are placeholders for the host's values, even at the start of a line.
fn is_directive(mut ahead: TextCursor<'_>) -> bool {
    ahead.take(1);
    ahead.next_on_line().is_some_and(|name| name.text.starts_with(char::is_lowercase))
}
