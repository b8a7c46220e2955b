//! Finds the file of a module that an import names, and loads it once.

use std::collections::HashMap;
use std::rc::Rc;

use ubo_layout::shown;

use super::directives::Text;
use super::errors::{Error, limits};
use super::includes::import_path;
use super::outline::{Item, Outline, outline};
use crate::fault::Result;
use crate::files::{FoundFile, ImportPaths, SOURCE_BYTES, folder_of, join, list_folders};
use crate::location::Location;

pub(super) struct Module<'a> {
    pub outline: Outline<'a>,
    /// As messages show it.
    pub path: String,
    /// Whether it is one that naga_oil imports, by its `#define_import_path` or by its file.
    pub is_for_naga_oil: bool,
    /// The folder of its package, if it was reached through `packages`.
    package: Option<&'a str>,
}

/// A shader, which is module 0, and the modules that its blocks have needed so far.
pub(super) struct Modules<'a> {
    pub text: Text<'a>,
    pub items: Vec<Item<'a>>,
    pub all: Vec<Module<'a>>,
    /// The text of the shader's own file.
    pub source: &'a str,
    /// Where the preludes' tokens end.
    pub prelude_end: usize,
    by_file: HashMap<String, Result<usize>>,
    by_path: HashMap<(usize, Vec<&'a str>), Result<usize>>,
    /// For each folder that was searched, the files of each `#define_import_path`.
    import_paths: HashMap<String, Rc<ImportPaths>>,
}

impl<'a> Modules<'a> {
    pub fn new(mut text: Text<'a>, found: FoundFile, source: String) -> Result<Modules<'a>> {
        for path in &text.options.preludes {
            let prelude = text.loader.require(path)?;
            if prelude.file != found.file && text.included.insert((prelude.file.clone(), None)) {
                let source = text.loader.load(&prelude)?;
                text.add(&prelude, source, false, None)?;
            }
        }
        let prelude_end = text.tokens.len();
        let source = text.add(&found, source, false, None)?;
        let mut items = Vec::new();
        let outline = outline(&mut text, 0, 0, &mut items)?;
        let is_for_naga_oil = import_path(source).is_some();
        Ok(Modules {
            text,
            items,
            all: vec![Module { outline, path: found.shown, is_for_naga_oil, package: None }],
            source,
            prelude_end,
            by_file: [(found.file, Ok(0))].into(),
            by_path: HashMap::new(),
            import_paths: HashMap::new(),
        })
    }

    /// The module that `path` names in the module `from`.
    pub fn module(&mut self, from: usize, path: &[&'a str], at: &Location) -> Result<usize> {
        let key = (from, path.to_vec());
        if let Some(known) = self.by_path.get(&key) {
            return known.clone();
        }
        let module = self.locate(from, path, at).and_then(|(found, package)| {
            let known = self.by_file.get(&found.file).cloned();
            let is_by_wesl = found.shown.ends_with(".wesl")
                || !self.all[from].outline.has_directives
                    && (package.is_some() || matches!(path[0], "package" | "super"));
            let module = known.unwrap_or_else(|| self.load(&found, package, !is_by_wesl));
            self.by_file.insert(found.file, module.clone());
            module
        });
        self.by_path.insert(key, module.clone());
        module
    }

    fn load(
        &mut self,
        found: &FoundFile,
        package: Option<&'a str>,
        is_for_naga_oil: bool,
    ) -> Result<usize> {
        let (start, source) = (self.text.tokens.len(), self.text.loader.load(found)?);
        // Which modules are loaded, and in which order, must not change what another one says.
        let settings = self.text.settings.mark();
        self.text.included.clear();
        let added = self.text.add(found, source, true, None);
        let outline =
            added.and_then(|_| outline(&mut self.text, start, self.all.len(), &mut self.items));
        self.text.settings.undo_to(settings);
        let path = found.shown.clone();
        self.all.push(Module { outline: outline?, path, is_for_naga_oil, package });
        Ok(self.all.len() - 1)
    }

    fn locate(
        &mut self,
        from: usize,
        path: &[&str],
        at: &Location,
    ) -> Result<(FoundFile, Option<&'a str>)> {
        let Module { path: own, package, .. } = &self.all[from];
        let options = self.text.options;
        let mut roots: Vec<String> = options.include_dirs.clone();
        roots.push(folder_of(&self.all[0].path).into());
        let supers = path.iter().take_while(|part| **part == "super").count();
        let other = options.packages.iter().rev().find(|(name, _)| name == path[0]);
        let (folders, package) = match (path[0], other, *package) {
            ("super", ..) => (vec![(1..supers).fold(folder_of(own).into(), parent)], *package),
            ("package", _, None) => (roots, None),
            ("package", _, Some(folder)) => (vec![folder.into()], Some(folder)),
            (_, Some((_, folder)), _) => (vec![folder.clone()], Some(&**folder)),
            (file, _, package) if file.contains(['"', '.', '/']) => {
                return Ok((self.text.find(file.trim_matches('"'), at)?, package));
            }
            (_, _, package) => return Ok((self.by_import_path(path, &roots, at)?, package)),
        };
        let inside = path[supers.max(1)..].join("/");
        let found = folders.iter().find_map(|folder| {
            let module = |stem: &str| self.module_file(stem);
            if !inside.is_empty() {
                return module(&join(folder, &inside));
            }
            // A folder's module is the file beside it, but a package's top is the file inside it.
            let top = || module(&join(folder, "package"));
            let beside = (supers > 0).then(|| module(folder.trim_end_matches('/'))).flatten();
            let found = match beside {
                Some(beside) if self.is_in_a_package(&beside, package) => Some(beside),
                beside => top().or(beside),
            };
            found.or_else(|| module(&join(folder, "lib")))
        });
        let (path, at, folders) = (shown(&path.join("::")), at.clone(), list_folders(&folders));
        let missing = Error::NoModule { path, at, folders, is_own: package.is_none() };
        Ok((found.ok_or(missing)?, package))
    }

    fn module_file(&self, stem: &str) -> Option<FoundFile> {
        [".wesl", ".wgsl"].iter().find_map(|it| self.text.loader.locate(&[stem, it].concat()))
    }

    /// Whether `file` lies under the folder of `package`, or with none, under one of
    /// `include_dirs`. Two paths may be spelled differently, so each end of the file's own is tried
    /// there.
    fn is_in_a_package(&self, file: &FoundFile, package: Option<&str>) -> bool {
        let own = self.text.options.include_dirs.iter().map(String::as_str);
        let mut roots = own.filter(|_| package.is_none()).chain(package);
        roots.any(|root| {
            file.file.rmatch_indices(['/', '\\']).any(|(at, _)| {
                let there = self.text.loader.locate(&join(root, &file.file[at + 1..]));
                there.is_some_and(|there| there.file == file.file)
            })
        })
    }

    /// naga_oil's module, in the first of `folders` that has it. Or else `a::b` is the file a/b.
    fn by_import_path(
        &mut self,
        path: &[&str],
        folders: &[String],
        at: &Location,
    ) -> Result<FoundFile> {
        let name = path.join("::");
        for (index, folder) in folders.iter().enumerate() {
            if !self.import_paths.contains_key(folder) {
                // The last is the shader's own folder, which may hold a whole project.
                let paths = self.search(folder, index + 1 < folders.len(), at)?;
                self.import_paths.insert(folder.clone(), paths);
            }
            match self.import_paths[folder].get(&name).map_or(&[][..], |files| files) {
                [] => {}
                [file] => return self.text.loader.require(file),
                [first, second, ..] => {
                    let files = (first.clone(), second.clone());
                    return Err(Error::TwoModules { path: shown(&name), files }.into());
                }
            }
        }
        let by_file = self.text.find(&path.join("/"), at);
        by_file.map_err(|_| Error::NoPackage { path: shown(&name), at: at.clone() }.into())
    }

    fn search(&self, folder: &str, goes_deeper: bool, at: &Location) -> Result<Rc<ImportPaths>> {
        let Some(files) = &self.text.loader.files else { return Ok(Rc::default()) };
        let key = (String::from(folder), goes_deeper);
        if let Some(known) = files.searches().and_then(|all| all.borrow().get(&key).cloned()) {
            return Ok(known);
        }
        let mut paths = ImportPaths::new();
        let (mut pending, mut count) = (vec![String::from(folder)], 0);
        while let Some(folder) = pending.pop() {
            let entries = files.list(&folder);
            count += entries.len();
            if count > limits::LISTED {
                let (limit, what) = (limits::LISTED, "files in the folders of its modules");
                return Err(Error::PastLimit { at: at.clone(), limit, what }.into());
            }
            for (name, is_folder) in entries {
                if is_folder && goes_deeper && !name.starts_with('.') && name != "target" {
                    pending.push(join(&folder, &name));
                } else if !is_folder && (name.ends_with(".wgsl") || name.ends_with(".wesl")) {
                    let file = join(&folder, &name);
                    let bytes = files.peek(&file, SOURCE_BYTES);
                    // A strict check is several times quicker, and nearly every file passes it.
                    let text = String::from_utf8(bytes)
                        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
                    if let Some(path) = import_path(&text) {
                        paths.entry(path.into()).or_default().push(file);
                    }
                }
            }
        }
        let paths = Rc::new(paths);
        if let Some(searches) = files.searches() {
            searches.borrow_mut().insert(key, paths.clone());
        }
        Ok(paths)
    }
}

fn parent(folder: String, _: usize) -> String {
    match folder.rsplit('/').next() {
        Some(last) if !matches!(last, "" | "." | "..") && !last.starts_with('$') => {
            folder_of(&folder).into()
        }
        _ => join(&folder, ".."),
    }
}
