//! Finds the file of the module that an import names, and loads it once, when a declaration first
//! needs it. The first segment of the path decides where to look:
//!
//! ```text
//! package::a::b    a/b.wesl or a/b.wgsl in `include_dirs`, or else in the shader's folder
//! super::a         a.wesl or a.wgsl beside the importing file
//! other::a         the same in the folder that the option `packages` gives for `other`
//! "lib/a.wgsl"     that file, beside the importing file or in `include_dirs`
//! engine::a        the file with `#define_import_path engine::a`, or else engine/a.wgsl
//! ```
//!
//! The first three are WESL's, and the last two are naga_oil's.

use std::collections::HashMap;
use std::rc::Rc;

use ubo_layout::shown;

use super::contents::{ModuleContents, WgslItem, list_contents};
use super::errors::{WgslError, limits};
use super::includes::import_path;
use super::text::WgslText;
use crate::fault::Result;
use crate::files::{FoundFile, ImportPaths, SOURCE_BYTES, folder_of, join, list_folders};
use crate::location::Location;

/// The index of the module that is the shader itself, together with its preludes.
pub(super) const ROOT: usize = 0;

/// One file with a namespace of its own, together with the files that it includes.
pub(super) struct WgslModule<'a> {
    pub contents: ModuleContents<'a>,
    /// The path of its file, as messages show it.
    pub path: String,
    /// Whether naga_oil, and not WESL, would import it, by its `#define_import_path` or by its
    /// file.
    pub is_for_naga_oil: bool,
    /// The folder of its package, if it was reached through the option `packages`.
    package: Option<&'a str>,
}

/// The shader, which is the module [`ROOT`], and the modules that its declarations have needed so
/// far.
pub(super) struct Modules<'a> {
    pub text: WgslText<'a>,
    /// The declarations of all modules. Other files refer to an item by its index here.
    pub items: Vec<WgslItem<'a>>,
    /// The modules, in the order in which they were loaded.
    pub all: Vec<WgslModule<'a>>,
    /// The text of the shader's own file.
    pub source: &'a str,
    /// The number of tokens that the preludes gave. The shader's own follow them.
    pub prelude_end: usize,
    /// The module in each file, or why it could not be loaded, by the file's canonical path.
    by_file: HashMap<String, Result<usize>>,
    /// The result of each call of [`Self::module`], by the importing module and the path.
    by_path: HashMap<(usize, Vec<&'a str>), Result<usize>>,
    /// For each folder that was searched, the files of each `#define_import_path`.
    import_paths: HashMap<String, Rc<ImportPaths>>,
}

impl<'a> Modules<'a> {
    /// Reads the preludes and then the shader, whose file is `found` and whose text is `source`, as
    /// one module.
    pub fn new(mut text: WgslText<'a>, found: FoundFile, source: String) -> Result<Modules<'a>> {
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
        let contents = list_contents(&mut text, 0, ROOT, &mut items)?;
        let is_for_naga_oil = import_path(source).is_some();
        Ok(Modules {
            text,
            items,
            all: vec![WgslModule { contents, path: found.shown, is_for_naga_oil, package: None }],
            source,
            prelude_end,
            by_file: [(found.file, Ok(ROOT))].into(),
            by_path: HashMap::new(),
            import_paths: HashMap::new(),
        })
    }

    /// The index of the module that `path` names for an import in the module `from`. It is loaded
    /// if this is its first use.
    pub fn module(&mut self, from: usize, path: &[&'a str], at: &Location) -> Result<usize> {
        let key = (from, path.to_vec());
        if let Some(known) = self.by_path.get(&key) {
            return known.clone();
        }

        let module = self.locate(from, path, at).and_then(|(found, package)| {
            let known = self.by_file.get(&found.file).cloned();
            let is_by_wesl = found.shown.ends_with(".wesl")
                || !self.all[from].contents.has_directives
                    && (package.is_some() || matches!(path[0], "package" | "super"));
            let module = known.unwrap_or_else(|| self.load(&found, package, !is_by_wesl));
            self.by_file.insert(found.file, module.clone());
            module
        });
        self.by_path.insert(key, module.clone());
        module
    }

    /// Reads the file `found` as a new module, and returns its index.
    fn load(
        &mut self,
        found: &FoundFile,
        package: Option<&'a str>,
        is_for_naga_oil: bool,
    ) -> Result<usize> {
        let (start, source) = (self.text.tokens.len(), self.text.loader.load(found)?);
        // A module's `#define`s are undone afterwards, since which modules are loaded, and in which
        // order, must not change what another one says.
        let settings = self.text.settings.mark();
        self.text.included.clear();
        let added = self.text.add(found, source, true, None);
        let contents = added
            .and_then(|_| list_contents(&mut self.text, start, self.all.len(), &mut self.items));
        self.text.settings.undo_to(settings);
        let path = found.shown.clone();
        self.all.push(WgslModule { contents: contents?, path, is_for_naga_oil, package });
        Ok(self.all.len() - 1)
    }

    /// The file of the module that `path` names in the module `from`, and the folder of its package
    /// if that is not the shader's own.
    fn locate(
        &mut self,
        from: usize,
        path: &[&str],
        at: &Location,
    ) -> Result<(FoundFile, Option<&'a str>)> {
        let WgslModule { path: own_path, package, .. } = &self.all[from];
        let options = self.text.options;
        let mut roots: Vec<String> = options.include_dirs.clone();
        roots.push(folder_of(&self.all[ROOT].path).into());
        let supers = path.iter().take_while(|segment| **segment == "super").count();
        let other_package = options.packages.iter().rev().find(|(name, _)| name == path[0]);

        let (folders, package) = match (path[0], other_package, *package) {
            ("super", ..) => (vec![(1..supers).fold(folder_of(own_path).into(), parent)], *package),
            ("package", _, None) => (roots, None),
            ("package", _, Some(folder)) => (vec![folder.into()], Some(folder)),
            (_, Some((_, folder)), _) => (vec![folder.clone()], Some(&**folder)),
            (file, _, package) if file.contains(['"', '.', '/']) => {
                return Ok((self.text.find(file.trim_matches('"'), at)?, package));
            }
            (_, _, package) => return Ok((self.by_import_path(path, &roots, at)?, package)),
        };

        // What is left is one of WESL's paths. Its first segments have chosen `folders`.
        let inside = path[supers.max(1)..].join("/");
        let found = folders.iter().find_map(|folder| {
            let module = |stem: &str| self.module_file(stem);
            if !inside.is_empty() {
                return module(&join(folder, &inside));
            }
            // The path names a folder itself. A folder's module is the file beside it, `a.wesl` for
            // `a/`, but the top of a package is the `package.wesl` or `lib.wesl` inside it.
            let top = || module(&join(folder, "package"));
            let beside = (supers > 0).then(|| module(folder.trim_end_matches('/'))).flatten();
            let found = match beside {
                Some(beside) if self.is_in_a_package(&beside, package) => Some(beside),
                beside => top().or(beside),
            };
            found.or_else(|| module(&join(folder, "lib")))
        });

        let (path, at, folders) = (shown(&path.join("::")), at.clone(), list_folders(&folders));
        let missing = WgslError::NoModule { path, at, folders, is_own: package.is_none() };
        Ok((found.ok_or(missing)?, package))
    }

    /// The file whose path is `stem` with either of the extensions that a module can have.
    fn module_file(&self, stem: &str) -> Option<FoundFile> {
        [".wesl", ".wgsl"].iter().find_map(|it| self.text.loader.locate(&[stem, it].concat()))
    }

    /// Whether `file` lies under the folder of `package`, or with none, under one of
    /// `include_dirs`.
    ///
    /// Two paths to one folder may be spelled differently, so prefixes cannot be compared. Instead
    /// each ending of the file's path is looked up in the folder, to see if it leads to the same
    /// file.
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

    /// The file that has `#define_import_path` with this `path`, in the first of `folders` that has
    /// one. Failing that, `a::b` is taken to be the file a/b.
    fn by_import_path(
        &mut self,
        path: &[&str],
        folders: &[String],
        at: &Location,
    ) -> Result<FoundFile> {
        let name = path.join("::");
        for (index, folder) in folders.iter().enumerate() {
            if !self.import_paths.contains_key(folder) {
                // The last folder is the shader's own. It may hold a whole project, so its
                // subfolders are not searched.
                let paths = self.search(folder, index + 1 < folders.len(), at)?;
                self.import_paths.insert(folder.clone(), paths);
            }
            match self.import_paths[folder].get(&name).map_or(&[][..], |files| files) {
                [] => {}
                [file] => return self.text.loader.require(file),
                [first, second, ..] => {
                    let files = (first.clone(), second.clone());
                    return Err(WgslError::TwoModules { path: shown(&name), files }.into());
                }
            }
        }
        let by_file = self.text.find(&path.join("/"), at);
        by_file.map_err(|_| WgslError::NoPackage { path: shown(&name), at: at.clone() }.into())
    }

    /// Finds the `#define_import_path` of each WGSL file in `folder`, and with `goes_deeper`, in
    /// its subfolders, except hidden ones and Cargo's `target`. The result is shared with other
    /// shaders that are read from the same `Files`.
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
                return Err(WgslError::PastLimit { at: at.clone(), limit, what }.into());
            }
            for (name, is_folder) in entries {
                if is_folder && goes_deeper && !name.starts_with('.') && name != "target" {
                    pending.push(join(&folder, &name));
                } else if !is_folder && (name.ends_with(".wgsl") || name.ends_with(".wesl")) {
                    let file = join(&folder, &name);
                    let bytes = files.peek(&file, SOURCE_BYTES);
                    // The strict conversion is several times quicker than the lossy one, and nearly
                    // every file passes it.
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

/// The folder above `folder`. If the last name in the path cannot simply be dropped, as with `..`
/// or an environment variable, `..` is appended instead. The second parameter lets `fold` call
/// this.
fn parent(folder: String, _: usize) -> String {
    match folder.rsplit('/').next() {
        Some(last) if !matches!(last, "" | "." | "..") && !last.starts_with('$') => {
            folder_of(&folder).into()
        }
        _ => join(&folder, ".."),
    }
}
