//! The one list of tokens that holds a shader and all of its modules, and the tables that those
//! tokens refer to.
//!
//! `directives` appends each file to the list when that file is first needed. Later stages refer to
//! a declaration by a range of indices, which stays valid as the list grows. A token names its file
//! and its doubt by index too, so that it stays small. A *doubt* is the error that a block gets if
//! it depends on text that the host may or may not switch on.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use ubo_layout::shown;

use super::composers::{DirectiveDialect, NagaOilSigns};
use super::conditions::{Setting, Settings};
use super::errors::WgslError;
use super::predeclared::{block_kind, type_named};
use super::store::TextStore;
use super::templates::Templates;
use super::tokens::{WgslToken, is_name, is_word, placeholder};
use crate::fault::{Fault, Result};
use crate::files::{FoundFile, Loader, include_folders, list_tried_paths};
use crate::location::Location;
use crate::options::ReadOptions;
use crate::shader::SwitchedOff;
use crate::usage::Usage;

/// All the text of one shader that has been read so far, and what has been noticed in it.
pub(super) struct WgslText<'a> {
    pub loader: Loader<'a>,
    pub options: &'a ReadOptions,
    pub dialect: DirectiveDialect<'a>,
    /// What the text has shown about how naga_oil would take it.
    pub signs: NagaOilSigns,
    pub templates: Templates<'a>,
    /// Where the next text that tokens borrow is kept.
    pub store: &'a TextStore,
    /// The tokens of all files and defines, in the order in which they were read.
    pub tokens: Vec<WgslToken<'a>>,
    /// The files that [`WgslToken::file`] indexes, as locations with no line.
    pub files: Vec<Location>,
    /// The errors that [`WgslToken::doubt`] indexes.
    pub doubts: Vec<Fault>,
    pub settings: Settings<'a>,
    /// The names that have been given more than one value, each with the `#define` that changed it.
    /// Declarations are evaluated after the whole file is read, so such a name has no one value.
    pub redefined: HashMap<&'a str, Location>,
    /// The files that the current module has included at its top level, each with the doubt that
    /// its include was under.
    pub included: HashSet<(String, Option<u32>)>,
    /// The files that an `#import` has found to have a `#define_import_path`. They are modules, and
    /// are not included as text.
    pub module_files: HashSet<String>,
    /// The files that are being read, outermost first.
    pub open: Vec<String>,
    /// The error for the first include whose file was not found.
    pub missing: Option<Fault>,
    /// The structs and blocks in text that is switched off, for messages.
    pub switched_off: BTreeMap<Arc<str>, SwitchedOff>,
    /// The first function whose braces never close, and which so hides the rest of its file.
    pub unclosed: Option<Location>,
    /// Whether some declaration that was evaluated had a token that does not belong.
    pub has_syntax_error: Cell<bool>,
    /// The members that function bodies use, which tells real members from padding.
    pub usage: Usage,
}

impl<'a> WgslText<'a> {
    /// A text with no files yet. `is_final` says that the host defines nothing beyond the options.
    pub fn new(
        loader: Loader<'a>,
        options: &'a ReadOptions,
        dialect: DirectiveDialect<'a>,
        store: &'a TextStore,
        is_final: bool,
    ) -> WgslText<'a> {
        let mut settings = Settings::new(options, is_final);
        if let DirectiveDialect::NagaOil(hoisted) = dialect {
            for (name, value) in hoisted {
                settings.set(name, Setting::Value(value.as_deref().unwrap_or("true")));
            }
        }
        WgslText {
            loader,
            options,
            dialect,
            signs: NagaOilSigns { follows_c: options.c_preprocessor, ..NagaOilSigns::default() },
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

    /// The file and line of `token`.
    pub fn at(&self, token: &WgslToken<'_>) -> Location {
        Location { line: token.line as usize, ..self.files[token.file as usize].clone() }
    }

    /// The error that says why `token` may not be there, if that is so.
    pub fn doubt(&self, token: &WgslToken<'_>) -> Option<Fault> {
        token.doubt.map(|index| self.doubts[index as usize].clone())
    }

    /// Keeps `doubt`, and returns the value for the `doubt` field of the tokens under it.
    pub(super) fn add_doubt(&mut self, doubt: Fault) -> Option<u32> {
        self.doubts.push(doubt);
        Some(self.doubts.len() as u32 - 1)
    }

    /// Adds `token`. A placeholder that touches the word before it becomes one token with that
    /// word, so `vec#{N}` is `vec3` if `N` is 3.
    pub(super) fn push(&mut self, token: WgslToken<'a>) -> Result<()> {
        let may_join = token.before.is_empty() && token.text.starts_with(['#', '$', '{']);
        match may_join.then(|| self.joined_to_last(&token)).flatten() {
            Some(word) => {
                self.loader.spend(&self.files[token.file as usize].file, word.len())?;
                let last = self.tokens.last_mut().expect("a token was joined to");
                last.text = TextStore::keep(&mut self.store, word);
            }
            None => self.tokens.push(token),
        }
        Ok(())
    }

    /// The word that the last token and the value of the placeholder `token` make together, if they
    /// make one.
    fn joined_to_last(&self, token: &WgslToken<'a>) -> Option<String> {
        let (name, suffix, _) = placeholder(token.text)?;
        let is_beside = |last: &&WgslToken<'_>| (last.file, last.line) == (token.file, token.line);
        let last = self.tokens.last().filter(is_beside).filter(|last| is_word(last.text))?;
        let Setting::Value(value) = self.settings.get(name)? else { return None };
        Some([last.text, value, suffix].concat()).filter(|word| is_word(word))
    }

    /// Notes the names of the structs and blocks among `words`, which the condition `at` switches
    /// off. An error can then say that a name is switched off, and not just that it is missing.
    pub fn switch_off(&mut self, words: impl Iterator<Item = &'a str>, at: &Location) {
        let (mut previous, mut is_block) = ("", false);
        for word in words {
            // From the address space in `var<uniform> sky: Sky;` to the `;`, both the variable's
            // name and its type's are names of a block.
            is_block = word != ";" && (is_block || previous == "<" && block_kind(word).is_some());
            let is_declared =
                previous == "struct" || is_block && matches!(previous, ">" | ":" | "::");
            if is_declared && is_name(word) && type_named(word).is_none() {
                let reason = format!("under a condition at {at} that does not hold").into();
                // No macro is open: a declaration under an unsure condition is read like any other,
                // and never gets here.
                let off = SwitchedOff { reason, is_block, at: at.clone(), open_macros: Vec::new() };
                self.switched_off.insert(word.into(), off);
            }
            previous = word;
        }
    }

    /// Finds the file `name`, which may lack its extension, for a directive at `from`. It looks
    /// beside that file, and then in the option `include_dirs`.
    pub fn find(&self, name: &str, from: &Location) -> Result<FoundFile> {
        let folders = include_folders(&from.file, &self.options.include_dirs);
        let names = ["", ".wgsl", ".wesl"].map(|extension| [name, extension].concat());
        let in_folder = |folder| names.iter().find_map(|name| self.loader.find(name, &[folder]));
        folders.iter().copied().find_map(in_folder).ok_or_else(|| {
            let name = shown(name);
            let tried = list_tried_paths(&name, &folders);
            WgslError::NoFile { name, at: from.clone(), tried }.into()
        })
    }
}
