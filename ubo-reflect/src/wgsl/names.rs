//! Finds the declaration that a name or a path stands for, through imports.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use ubo_layout::shown;

use super::composers::Dialect;
use super::conditions::Setting;
use super::errors::{Error, limits};
use super::members;
use super::modules::Modules;
use super::outline::{Import, Item, Kind};
use super::predeclared::type_named;
use super::tokens::{Cursor, Token, attribute, is_name, path_len, placeholder};
use crate::fault::{Fault, Result};
use crate::location::Location;

/// An item's index, or `None` if nothing declares the name.
type Lookup = Result<Option<usize>>;

pub(super) struct Names<'a> {
    pub modules: Modules<'a>,
    /// The item for the name or path that starts at each token, unless nothing declares it.
    pub uses: Vec<Option<Result<usize>>>,
    /// By module and name. `None` while it is being looked up.
    known: HashMap<(usize, &'a str), Option<Lookup>>,
    defines: HashMap<&'a str, usize>,
    /// For each module whose wildcards are loaded: its import of each module that they name.
    wildcards: HashMap<usize, BTreeMap<usize, Import<'a>>>,
    /// By name, those of the modules that any wildcard names which declare it.
    declarers: HashMap<&'a str, Vec<usize>>,
    /// The modules that `declarers` has.
    indexed: HashSet<usize>,
}

impl<'a> Names<'a> {
    pub fn new(modules: Modules<'a>) -> Names<'a> {
        let (uses, known, defines, wildcards, declarers, indexed) = Default::default();
        Names { modules, uses, known, defines, wildcards, declarers, indexed }
    }

    /// Looks up each name in an item, and returns the items that it uses.
    pub fn resolve(&mut self, item: usize) -> Vec<usize> {
        let Item { kind, module, attributes, body, .. } = self.modules.items[item].clone();
        let mut used = Vec::new();
        let ranges = match kind {
            Kind::Choice(items) => return items,
            Kind::Override => return used,
            Kind::Struct => members::present(&self.modules.text, body).unwrap_or_default(),
            _ => vec![attributes, body],
        };
        for range in ranges {
            let mut at = range.start;
            while at < range.end {
                let tokens = &self.modules.text.tokens[at..range.end];
                let (first, next) = (tokens[0], tokens.get(1).map_or("", |next| next.text));
                let start = at;
                at += match (first.text, next, attribute(tokens)) {
                    (".", ..) | ("@", "align" | "size" | "group" | "binding", _) => 2,
                    (.., Some((.., rest))) => tokens.len() - rest.len(),
                    _ => path_len(tokens),
                };
                let lookup = match placeholder(first.text) {
                    Some((name, ..)) => self.given(name, &first).map(Some),
                    None if next == "::" && first.text.starts_with('"') => {
                        self.in_place(module, start..at)
                    }
                    None if !is_name(first.text) || next == ":" => continue,
                    None if next != "::" => self.bare(module, &first),
                    None => self.in_place(module, start..at),
                };
                if let Some(found) = lookup.transpose() {
                    used.extend(found.as_ref().ok());
                    self.uses.resize(self.uses.len().max(start + 1), None);
                    self.uses[start] = Some(found);
                }
            }
        }
        used
    }

    /// A name with no path. The module's own come first, then defines, WGSL's, and the preludes'.
    fn bare(&mut self, module: usize, token: &Token<'a>) -> Lookup {
        let name = token.text;
        if let Some(own) = self.in_module(module, name, token, 0)? {
            return Ok(Some(own));
        }
        let is_predeclared = type_named(name).is_some();
        match self.modules.text.settings.get(name) {
            // The flag `f16` is not the type `f16`. Only another type can stand for one of WGSL's.
            Some(Setting::Value(value)) if is_predeclared && !is_type_name(value) => {}
            Some(Setting::Value(_) | Setting::Unsure(_)) => {
                return self.given(name, token).map(Some);
            }
            Some(Setting::Undefined) | None => {}
        }
        if !is_predeclared && self.import_by_wildcard(module, name) {
            return self.in_module(module, name, token, 0);
        }
        let Modules { all, items, prelude_end, .. } = &self.modules;
        let Some(in_shader) = all[0].outline.items.get(name) else { return Ok(None) };
        // WESL's linkers leave the shader's own names as they are, and WGSL's in each module too.
        let is_captured = is_predeclared && !all[module].is_for_naga_oil;
        match is_captured || in_shader.iter().all(|&item| items[item].body.end <= *prelude_end) {
            true => self.in_module(0, name, token, 0),
            false => Ok(None),
        }
    }

    /// Makes an import of `name` from each module that a wildcard names and that declares it, and
    /// returns whether there is one. It waits for a name that nothing else gives, since it loads
    /// those modules.
    fn import_by_wildcard(&mut self, module: usize, name: &'a str) -> bool {
        for import in std::mem::take(&mut self.modules.all[module].outline.wildcards) {
            let Ok(other) = self.modules.module(module, &import.path, &import.at) else { continue };
            if self.indexed.insert(other) {
                for &name in self.modules.all[other].outline.items.keys() {
                    self.declarers.entry(name).or_default().push(other);
                }
            }
            self.wildcards.entry(module).or_default().entry(other).or_insert(import);
        }
        let (Some(wildcards), Some(declarers)) =
            (self.wildcards.get(&module), self.declarers.get(name))
        else {
            return false;
        };
        let sources = declarers.iter().filter_map(|other| wildcards.get(other));
        let imports: Vec<_> = sources
            .map(|import| Import { path: [&import.path[..], &[name]].concat(), ..import.clone() })
            .collect();
        !imports.is_empty()
            && self.modules.all[module].outline.imports.insert(name, imports).is_none()
    }

    /// What `module` declares or imports as `name`. `user` is the token that needs it.
    pub fn in_module(
        &mut self,
        module: usize,
        name: &'a str,
        user: &Token<'a>,
        depth: usize,
    ) -> Lookup {
        let outline = &self.modules.all[module].outline;
        let (own, imports) = (outline.items.get(name), outline.imports.get(name));
        if own.is_none() && imports.is_none() {
            return Ok(None);
        }
        let at = || imports.map_or(self.modules.text.at(user), |imports| imports[0].at.clone());
        match self.known.get(&(module, name)) {
            Some(Some(known)) => return known.clone(),
            Some(None) => return Err(Error::Cycle { name: shown(name), at: at() }.into()),
            None if depth == limits::IMPORT_DEPTH => {
                let what = "imports of imports";
                return Err(Error::PastLimit { at: at(), limit: depth, what }.into());
            }
            None => {}
        }
        let own = own.into_iter().flatten();
        let mut all: Vec<_> =
            own.map(|&item| (Ok(item), self.modules.items[item].doubt.clone())).collect();
        let is_declared = all.iter().any(|(_, doubt)| doubt.is_none());
        let imports = imports.filter(|_| !is_declared).cloned().unwrap_or_default();
        self.known.insert((module, name), None);
        for Import { path, at, doubt } in imports {
            all.push((self.by_path(module, &path, &at, user, depth + 1), doubt));
        }
        let found = self.choose(all, name).map(Some);
        self.known.insert((module, name), Some(found.clone()));
        found
    }

    /// One item for all that a name may stand for, each with the doubt about it.
    fn choose(&mut self, all: Vec<(Result<usize>, Option<Fault>)>, name: &str) -> Result<usize> {
        let doubt = all.iter().find_map(|(_, doubt)| doubt.clone());
        let text = &self.modules.text;
        // A shader whose only declaration of a name is left out does not compile, so that is no
        // doubt, unless the name can come from elsewhere.
        let has_other = text.missing.is_some()
            || type_named(name).is_some()
            || text.settings.get(name).is_some();
        match &doubt {
            Some(doubt) if has_other && all.iter().all(|(_, doubt)| doubt.is_some()) => {
                return Err(doubt.clone());
            }
            _ if all.len() == 1 => return all[0].0.clone(),
            _ => {}
        }
        let items: Result<Vec<usize>> = all.into_iter().map(|(item, _)| item).collect();
        let items = items.map_err(|fault| doubt.clone().unwrap_or(fault))?;
        let first = self.modules.items[items[0]].clone();
        if items.iter().all(|item| *item == items[0]) {
            return Ok(items[0]);
        }
        self.modules.items.push(Item {
            kind: Kind::Choice(items),
            doubt,
            inner_doubt: None,
            ..first
        });
        Ok(self.modules.items.len() - 1)
    }

    /// The path at these `tokens` of a declaration, whose first part may be a module that is
    /// imported.
    fn in_place(&mut self, module: usize, tokens: Range<usize>) -> Lookup {
        let tokens = &self.modules.text.tokens[tokens];
        let first = tokens[0];
        let (user, at) = (&first, self.modules.text.at(&first));
        let path: Vec<&str> = tokens.iter().step_by(2).map(|token| token.text).collect();
        let Some(imports) = self.modules.all[module].outline.imports.get(path[0]) else {
            return self.by_path(module, &path, &at, user, 0).map(Some);
        };
        if imports.len() > limits::IMPORT_DEPTH {
            let (limit, what) = (limits::IMPORT_DEPTH, "imports of one name");
            return Err(Error::PastLimit { at, limit, what }.into());
        }
        let each = imports.clone().into_iter().map(|import| {
            let path = [&import.path, &path[1..]].concat();
            (self.by_path(module, &path, &import.at, user, 0), import.doubt)
        });
        let all = each.collect();
        self.choose(all, "").map(Some)
    }

    fn by_path(
        &mut self,
        from: usize,
        path: &[&'a str],
        at: &Location,
        user: &Token<'a>,
        depth: usize,
    ) -> Result<usize> {
        let (module, name) = match *path {
            ["constants", name] if self.is_from_host(from, name) => return self.given(name, user),
            ["self", name] => (from, name),
            [_, .., name] => (self.modules.module(from, &path[..path.len() - 1], at)?, name),
            _ => {
                return Err(Error::NoPackage { path: shown(&path.concat()), at: at.clone() }.into());
            }
        };
        self.in_module(module, name, user, depth)?.ok_or_else(|| {
            let file = self.modules.all[module].path.clone();
            Error::NoItem { name: shown(name), at: at.clone(), file }.into()
        })
    }

    /// Whether `constants::name` is the host's, as in WESL. A package, or a module of naga_oil's,
    /// may be called so too.
    fn is_from_host(&self, from: usize, name: &str) -> bool {
        let Modules { text, all, .. } = &self.modules;
        let is_module = all[from].outline.has_directives
            || text.options.packages.iter().any(|(package, _)| package == "constants");
        !is_module || text.settings.get(name).is_some()
    }

    /// The value that the host or a `#define` gives `name`.
    fn given(&mut self, name: &'a str, user: &Token<'a>) -> Result<usize> {
        let Modules { text, items, .. } = &mut self.modules;
        let value = match (text.settings.get(name), text.redefined.get(name)) {
            (Some(Setting::Unsure(doubt)), _) => return Err(doubt.clone()),
            (_, Some(at)) => {
                return Err(Error::Redefined { name: shown(name), at: at.clone() }.into());
            }
            (Some(Setting::Value(value)), None) => *value,
            _ => return Err(Error::no_value(name, user, text.at(user)).into()),
        };
        // naga_oil has made a `bool` of this value, which no type or length can be.
        text.signs.is_refused |=
            matches!(text.dialect, Dialect::NagaOil(hoisted) if hoisted.get(name) == Some(&None));
        Ok(*self.defines.entry(name).or_insert_with(|| {
            let (start, mut cursor) = (text.tokens.len(), Cursor::new(value, user.file));
            let tokens = std::iter::repeat_with(|| Token { line: user.line, ..cursor.next() });
            text.tokens.extend(tokens.take_while(|token| !token.text.is_empty()));
            items.push(Item {
                kind: Kind::Define,
                name: Token { text: name, ..*user },
                module: 0,
                attributes: 0..0,
                body: start..text.tokens.len(),
                doubt: None,
                inner_doubt: None,
            });
            items.len() - 1
        }))
    }
}

fn is_type_name(value: &str) -> bool {
    is_name(value) && !matches!(value, "true" | "false")
}
