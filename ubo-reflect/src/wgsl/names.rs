//! Finds the declaration that each name or path in a declaration stands for, and loads modules as
//! that requires.
//!
//! ```wgsl
//! import package::lights::Light;
//! struct Scene { sun: Light, lamps: array<Light, constants::LAMPS>, tint: vec4f }
//! ```
//!
//! Resolving `Scene` loads lights.wesl and finds the item `Light` there. It makes an item of the
//! host's define `LAMPS`. Nothing declares `array` or `vec4f`, so those are left for `evaluate`,
//! which knows WGSL's own names. Each result is recorded by the index of the name's first token.
//!
//! A name may have several declarations, such as one in each branch of an unsure `#ifdef`. It then
//! stands for a `Choice` item, and `evaluate` checks that they agree.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use ubo_layout::shown;

use super::composers::DirectiveDialect;
use super::conditions::Setting;
use super::contents::{Import, WgslItem, WgslItemKind};
use super::errors::{WgslError, limits};
use super::members;
use super::modules::{Modules, ROOT};
use super::predeclared::type_named;
use super::tokens::{TextCursor, WgslToken, attribute, is_name, path_len, placeholder};
use crate::fault::{Fault, Result};
use crate::location::Location;

/// The index of the item that a name stands for, or `None` if nothing declares the name.
type ItemLookup = Result<Option<usize>>;

/// The modules of a shader, and the results of all lookups in them so far.
pub(super) struct NameResolver<'a> {
    pub modules: Modules<'a>,
    /// By token index, the item that the name or path which starts there stands for. An entry is
    /// `None`, or past the end, if nothing declares the name or it has not been looked up.
    pub uses: Vec<Option<Result<usize>>>,
    /// The result of each lookup, by module and name. It is `None` while that lookup is under way,
    /// so meeting a `None` means that the imports form a cycle.
    known: HashMap<(usize, &'a str), Option<ItemLookup>>,
    /// The item that has been made for each define.
    defines: HashMap<&'a str, usize>,
    /// For each module whose wildcard imports have been loaded: those imports, by the module that
    /// each names.
    wildcards: HashMap<usize, BTreeMap<usize, Import<'a>>>,
    /// For each name, the modules that declare it, among those that some wildcard names.
    declarers: HashMap<&'a str, Vec<usize>>,
    /// The modules whose names have been entered in `declarers`.
    indexed: HashSet<usize>,
}

impl<'a> NameResolver<'a> {
    pub fn new(modules: Modules<'a>) -> NameResolver<'a> {
        let (uses, known, defines, wildcards, declarers, indexed) = Default::default();
        NameResolver { modules, uses, known, defines, wildcards, declarers, indexed }
    }

    /// Looks up each name in the declaration `item`, and records the results in `uses`. Returns the
    /// items that it uses, which have to be evaluated before it.
    pub fn resolve(&mut self, item: usize) -> Vec<usize> {
        let WgslItem { kind, module, attributes, body, .. } = self.modules.items[item].clone();
        let mut used = Vec::new();
        let ranges = match kind {
            WgslItemKind::Choice(items) => return items,
            WgslItemKind::Override => return used,
            WgslItemKind::Struct => members::present(&self.modules.text, body).unwrap_or_default(),
            _ => vec![attributes, body],
        };

        for range in ranges {
            let mut at = range.start;
            while at < range.end {
                let tokens = &self.modules.text.tokens[at..range.end];
                let (first, next) = (tokens[0], tokens.get(1).map_or("", |next| next.text));
                let start = at;
                // Step over one name or path. A name after a dot is a member's, and needs no
                // lookup. Of the attributes, only these four have arguments that matter.
                at += match (first.text, next, attribute(tokens)) {
                    (".", ..) | ("@", "align" | "size" | "group" | "binding", _) => 2,
                    (.., Some((.., rest))) => tokens.len() - rest.len(),
                    _ => path_len(tokens),
                };

                let lookup = match placeholder(first.text) {
                    Some((name, ..)) => self.define_item(name, &first).map(Some),
                    None if next == "::" && first.text.starts_with('"') => {
                        self.by_inline_path(module, start..at)
                    }
                    None if !is_name(first.text) || next == ":" => continue,
                    None if next != "::" => self.by_bare_name(module, &first),
                    None => self.by_inline_path(module, start..at),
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

    /// Looks up a name that has no path. The order is: the module's own declarations and imports,
    /// the defines, WGSL's own names, wildcard imports, and the preludes.
    fn by_bare_name(&mut self, module: usize, token: &WgslToken<'a>) -> ItemLookup {
        let name = token.text;
        if let Some(own) = self.in_module(module, name, token, 0)? {
            return Ok(Some(own));
        }

        let is_predeclared = type_named(name).is_some();
        match self.modules.text.settings.get(name) {
            // A flag called `f16` does not hide the type `f16`. Only a define whose value is a
            // type's name can replace one of WGSL's types.
            Some(Setting::Value(value)) if is_predeclared && !is_type_name(value) => {}
            Some(Setting::Value(_) | Setting::Unsure(_)) => {
                return self.define_item(name, token).map(Some);
            }
            Some(Setting::Undefined) | None => {}
        }
        if !is_predeclared && self.import_by_wildcard(module, name) {
            return self.in_module(module, name, token, 0);
        }

        let Modules { all, items, prelude_end, .. } = &self.modules;
        let Some(in_shader) = all[ROOT].contents.items.get(name) else { return Ok(None) };
        // WESL's linkers rename neither the shader's own declarations nor a module's uses of WGSL's
        // names. So an `alias f16 = f32;` in the shader applies to WESL modules too.
        let is_captured = is_predeclared && !all[module].is_for_naga_oil;
        match is_captured || in_shader.iter().all(|&item| items[item].body.end <= *prelude_end) {
            true => self.in_module(ROOT, name, token, 0),
            false => Ok(None),
        }
    }

    /// Gives `module` an ordinary import of `name` from each module that one of its wildcards names
    /// and that declares it. Returns whether it added any.
    ///
    /// This loads all those modules, so it is called only for a name that nothing else provides.
    fn import_by_wildcard(&mut self, module: usize, name: &'a str) -> bool {
        for import in std::mem::take(&mut self.modules.all[module].contents.wildcards) {
            let Ok(other) = self.modules.module(module, &import.path, &import.at) else { continue };
            if self.indexed.insert(other) {
                for &name in self.modules.all[other].contents.items.keys() {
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
            && self.modules.all[module].contents.imports.insert(name, imports).is_none()
    }

    /// Looks up what `module` declares or imports as `name`. `user` is the token that needs it, and
    /// `depth` is the number of imports that have led here.
    pub fn in_module(
        &mut self,
        module: usize,
        name: &'a str,
        user: &WgslToken<'a>,
        depth: usize,
    ) -> ItemLookup {
        let contents = &self.modules.all[module].contents;
        let (own, imports) = (contents.items.get(name), contents.imports.get(name));
        if own.is_none() && imports.is_none() {
            return Ok(None);
        }

        let at = || imports.map_or(self.modules.text.at(user), |imports| imports[0].at.clone());
        match self.known.get(&(module, name)) {
            Some(Some(known)) => return known.clone(),
            Some(None) => return Err(WgslError::Cycle { name: shown(name), at: at() }.into()),
            None if depth == limits::IMPORT_DEPTH => {
                let what = "imports of imports";
                return Err(WgslError::PastLimit { at: at(), limit: depth, what }.into());
            }
            None => {}
        }

        // A declaration that is certainly there hides the imports of its name.
        let own = own.into_iter().flatten();
        let mut candidates: Vec<_> =
            own.map(|&item| (Ok(item), self.modules.items[item].doubt.clone())).collect();
        let is_declared = candidates.iter().any(|(_, doubt)| doubt.is_none());
        let imports = imports.filter(|_| !is_declared).cloned().unwrap_or_default();
        self.known.insert((module, name), None);
        for Import { path, at, doubt } in imports {
            candidates.push((self.by_path(module, &path, &at, user, depth + 1), doubt));
        }
        let found = self.choose(candidates, name).map(Some);
        self.known.insert((module, name), Some(found.clone()));
        found
    }

    /// One item for all the `candidates` that `name` may stand for, each of which comes with the
    /// doubt about whether it is there. If they are different items, the result is a new `Choice`.
    fn choose(
        &mut self,
        candidates: Vec<(Result<usize>, Option<Fault>)>,
        name: &str,
    ) -> Result<usize> {
        let doubt = candidates.iter().find_map(|(_, doubt)| doubt.clone());
        let text = &self.modules.text;
        // If the host left out every declaration of a name that is used, the shader would not
        // compile. So that case needs no error, unless the name could then mean something else.
        let has_other_meaning = text.missing.is_some()
            || type_named(name).is_some()
            || text.settings.get(name).is_some();
        let may_all_be_absent = || candidates.iter().all(|(_, doubt)| doubt.is_some());
        match &doubt {
            Some(doubt) if has_other_meaning && may_all_be_absent() => return Err(doubt.clone()),
            _ if candidates.len() == 1 => return candidates[0].0.clone(),
            _ => {}
        }

        let items: Result<Vec<usize>> = candidates.into_iter().map(|(item, _)| item).collect();
        let items = items.map_err(|fault| doubt.clone().unwrap_or(fault))?;
        let first = self.modules.items[items[0]].clone();
        if items.iter().all(|item| *item == items[0]) {
            return Ok(items[0]);
        }
        self.modules.items.push(WgslItem {
            kind: WgslItemKind::Choice(items),
            doubt,
            inner_doubt: None,
            ..first
        });
        Ok(self.modules.items.len() - 1)
    }

    /// Looks up a path that is written out in a declaration, such as `lights::Light`, at these
    /// `tokens`. Its first segment may be a module that `module` imports.
    fn by_inline_path(&mut self, module: usize, tokens: Range<usize>) -> ItemLookup {
        let tokens = &self.modules.text.tokens[tokens];
        let first = tokens[0];
        let (user, at) = (&first, self.modules.text.at(&first));
        let path: Vec<&str> = tokens.iter().step_by(2).map(|token| token.text).collect();
        let Some(imports) = self.modules.all[module].contents.imports.get(path[0]) else {
            return self.by_path(module, &path, &at, user, 0).map(Some);
        };
        if imports.len() > limits::IMPORT_DEPTH {
            let (limit, what) = (limits::IMPORT_DEPTH, "imports of one name");
            return Err(WgslError::PastLimit { at, limit, what }.into());
        }

        let through_each_import = imports.clone().into_iter().map(|import| {
            let path = [&import.path, &path[1..]].concat();
            (self.by_path(module, &path, &import.at, user, 0), import.doubt)
        });
        let candidates = through_each_import.collect();
        self.choose(candidates, "").map(Some)
    }

    /// The item that the whole `path` names in the module `from`. Its last segment is the item's
    /// name, and the others name its module.
    fn by_path(
        &mut self,
        from: usize,
        path: &[&'a str],
        at: &Location,
        user: &WgslToken<'a>,
        depth: usize,
    ) -> Result<usize> {
        let (module, name) = match *path {
            ["constants", name] if self.is_from_host(from, name) => {
                return self.define_item(name, user);
            }
            ["self", name] => (from, name),
            [_, .., name] => (self.modules.module(from, &path[..path.len() - 1], at)?, name),
            _ => {
                return Err(
                    WgslError::NoPackage { path: shown(&path.concat()), at: at.clone() }.into()
                );
            }
        };
        self.in_module(module, name, user, depth)?.ok_or_else(|| {
            let file = self.modules.all[module].path.clone();
            WgslError::NoItem { name: shown(name), at: at.clone(), file }.into()
        })
    }

    /// Whether `constants::name` is one of the host's defines, as it is in WESL. A package, or one
    /// of naga_oil's modules, may be called `constants` too, and then only a name that the options
    /// or a directive mention is a define.
    fn is_from_host(&self, from: usize, name: &str) -> bool {
        let Modules { text, all, .. } = &self.modules;
        let is_module = all[from].contents.has_directives
            || text.options.packages.iter().any(|(package, _)| package == "constants");
        !is_module || text.settings.get(name).is_some()
    }

    /// The item for the value that the host or a `#define` gives `name`. The first use makes that
    /// item, and its tokens take the location of that `user`.
    fn define_item(&mut self, name: &'a str, user: &WgslToken<'a>) -> Result<usize> {
        let Modules { text, items, .. } = &mut self.modules;
        let value = match (text.settings.get(name), text.redefined.get(name)) {
            (Some(Setting::Unsure(doubt)), _) => return Err(doubt.clone()),
            (_, Some(at)) => {
                return Err(WgslError::Redefined { name: shown(name), at: at.clone() }.into());
            }
            (Some(Setting::Value(value)), None) => *value,
            _ => return Err(WgslError::no_value(name, user, text.at(user)).into()),
        };

        // If naga_oil has made a `bool` of this value, it could not compose the shader, since no
        // type or length can be a `bool`.
        if let DirectiveDialect::NagaOil(hoisted) = text.dialect {
            text.signs.is_refused |= hoisted.get(name) == Some(&None);
        }

        Ok(*self.defines.entry(name).or_insert_with(|| {
            let (start, mut cursor) = (text.tokens.len(), TextCursor::new(value, user.file));
            let tokens = std::iter::repeat_with(|| WgslToken { line: user.line, ..cursor.next() });
            text.tokens.extend(tokens.take_while(|token| !token.text.is_empty()));
            items.push(WgslItem {
                kind: WgslItemKind::Define,
                name: WgslToken { text: name, ..*user },
                module: ROOT,
                attributes: 0..0,
                body: start..text.tokens.len(),
                doubt: None,
                inner_doubt: None,
            });
            items.len() - 1
        }))
    }
}

/// Whether a define's `value` could name a type, as opposed to being a number or a flag.
fn is_type_name(value: &str) -> bool {
    is_name(value) && !matches!(value, "true" | "false")
}
