//! Finds the declaration that a name or a path stands for, through imports.

use std::collections::HashMap;

use ubo_layout::shown;

use super::conditions::Setting;
use super::errors::{Error, limits};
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
}

impl<'a> Names<'a> {
    pub fn new(modules: Modules<'a>) -> Names<'a> {
        let (uses, known, defines) = Default::default();
        Names { modules, uses, known, defines }
    }

    /// Looks up each name in an item, and returns the items that it uses.
    pub fn resolve(&mut self, item: usize) -> Vec<usize> {
        let Item { kind, module, attributes, body, .. } = self.modules.items[item].clone();
        let mut used = Vec::new();
        let ranges = match kind {
            Kind::Choice(items) => return items,
            Kind::Override => return used,
            _ => [attributes, body],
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
                    None if !is_name(first.text) || next == ":" => continue,
                    None if next != "::" => self.bare(module, &first),
                    None => {
                        let path = tokens[..at - start].iter().step_by(2).map(|token| token.text);
                        self.written_in_place(module, path.collect(), &first).map(Some)
                    }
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
        match self.modules.text.settings.names.get(name) {
            Some(Setting::Value(_) | Setting::Unsure(_)) => {
                return self.given(name, token).map(Some);
            }
            _ if type_named(name).is_some() => return Ok(None),
            _ => {}
        }
        if self.expand_wildcards(module) {
            return self.bare(module, token);
        }
        let in_shader = self.modules.all[0].outline.items.get(name);
        let is_in_prelude =
            |&item: &usize| self.modules.items[item].body.end <= self.modules.prelude_end;
        match in_shader.is_some_and(|items| items.iter().all(is_in_prelude)) {
            true => self.in_module(0, name, token, 0),
            false => Ok(None),
        }
    }

    /// Makes an import of each item that the wildcards give, and returns whether there were any. It
    /// waits for the first name that nothing else gives, since it loads their modules.
    fn expand_wildcards(&mut self, module: usize) -> bool {
        let wildcards = std::mem::take(&mut self.modules.all[module].outline.wildcards);
        let (mut added, mut seen) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for import in &wildcards {
            let other = self.modules.module(module, &import.path, &import.at).ok();
            let other = other.filter(|other| !seen.contains(other));
            seen.extend(other);
            for &name in
                other.iter().flat_map(|&other| self.modules.all[other].outline.items.keys())
            {
                let path = [&import.path[..], &[name]].concat();
                added.entry(name).or_default().push(Import { path, ..import.clone() });
            }
        }
        for (name, imports) in added {
            self.modules.all[module].outline.imports.entry(name).or_insert(imports);
        }
        !wildcards.is_empty()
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
            || text.settings.names.contains_key(name);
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

    /// A path in a declaration, whose first part may be a module that is imported.
    fn written_in_place(
        &mut self,
        module: usize,
        path: Vec<&'a str>,
        user: &Token<'a>,
    ) -> Result<usize> {
        let at = self.modules.text.at(user);
        let Some(imports) = self.modules.all[module].outline.imports.get(path[0]) else {
            return self.by_path(module, &path, &at, user, 0);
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
        self.choose(all, "")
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
        !is_module || text.settings.names.contains_key(name)
    }

    /// The value that the host or a `#define` gives `name`.
    fn given(&mut self, name: &'a str, user: &Token<'a>) -> Result<usize> {
        let Modules { text, items, .. } = &mut self.modules;
        let value = match (text.settings.names.get(name), text.redefined.get(name)) {
            (Some(Setting::Unsure(doubt)), _) => return Err(doubt.clone()),
            (_, Some(at)) => {
                return Err(Error::Redefined { name: shown(name), at: at.clone() }.into());
            }
            (Some(Setting::Value(value)), None) => *value,
            _ => return Err(Error::NoDefine { name: shown(name), at: text.at(user) }.into()),
        };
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
