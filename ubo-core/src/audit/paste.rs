//! Writes the text that an entry tells the user to paste, so that a struct becomes the partner of
//! an item (a block or a struct of a shader).
//!
//! That is an attribute for the struct, such as `#[ubo(name = "Filter", shader =
//! "shaders/blur.wgsl")]`. Where no attribute could say it, as for another crate's struct, it is a
//! call for the audit, such as `.with::<Blur>("Filter")`. An attribute with `shader` also needs the
//! options that the audit read that file with, since the derive will read it again while compiling.

use std::collections::HashMap;
use std::format;
use std::path::Path;
use std::string::String;
use std::vec::Vec;

use ubo_layout::{BlockKind, Language, Qualifier, SourceLanguage, is_identifier};
use ubo_reflect::ReadOptions;

use super::claims::claim;
use super::faults::{grouped, without_repeats};
use super::item::{ItemId, ItemRole, ShaderItem};
use super::readings::ShaderReading;
use super::structs::{RustStruct, StructId};
use super::survey::Survey;

/// If a block is in more files than this, a name alone is the better attribute, provided that the
/// name is enough.
const MOST_FILES: usize = 2;

/// The most files that [`Paster::for_own_files`] lists. Its attribute is only one of several cures,
/// and a long one is not worth offering.
const MOST_OWN_FILES: usize = 4;

/// Writes what to paste. It knows which names are in use, so that its advice makes no new fault.
pub(super) struct Paster<'a> {
    survey: Survey<'a>,
    /// The items in scope, by each of their names.
    namesakes: HashMap<&'a str, Vec<ItemId>>,
    /// How many structs go by each name.
    bearers: HashMap<&'a str, usize>,
}

impl<'a> Paster<'a> {
    pub fn new(survey: Survey<'a>) -> Paster<'a> {
        let mut paster = Paster { survey, namesakes: HashMap::new(), bearers: HashMap::new() };
        for &id in &survey.scope.items {
            let names = survey.items[id].names();
            names.for_each(|name| paster.namesakes.entry(name).or_default().push(id));
        }
        for (_, rust_struct) in
            survey.structs.iter().filter(|(_, rust_struct)| rust_struct.goes_by_name())
        {
            *paster.bearers.entry(rust_struct.checked.name).or_default() += 1;
        }
        paster
    }

    /// The attribute or the call that pairs the struct with `copies`, which have one name.
    pub fn for_struct(&self, id: StructId, copies: &[ItemId]) -> String {
        let (rust_struct, item) = (&self.survey.structs[id], &self.survey.items[copies[0]]);
        let with = || format!(".with::<{}>({:?})", rust_struct.rust_name, item.entry.label());
        if rust_struct.registration.is_none() || !rust_struct.is_own || rust_struct.is_generated() {
            return with();
        }

        let is_paired = !self.survey.pairs.items_of(id).is_empty();
        let has_name = rust_struct.checked.name != rust_struct.rust_name;
        let mut options = match claim(rust_struct, item) {
            Some(_) => Vec::new(),
            None => naming(item, Some(rust_struct), is_paired || has_name),
        };
        add_range(item, Some(rust_struct), &mut options);
        let is_name_enough =
            rust_struct.goes_by_name() && !options.is_empty() && self.is_name_enough(id, item);

        // A `MatchesShader` struct cannot be checked while compiling if only a driver has the
        // offsets.
        let files = self
            .files(copies)
            .filter(|_| !item.is_left_to_driver() || rust_struct.checked.is_packed);
        match files {
            // `shader` would take the struct away from the blocks that its name has found.
            _ if rust_struct.goes_by_name() && is_paired && !is_name_enough => return with(),
            // In the arms that add nothing, the name in `options` does the job alone.
            _ if is_name_enough && is_paired => {}
            Some((files, reader))
                if is_name_enough
                    && (files.len() > MOST_FILES || *reader != ReadOptions::default()) => {}
            Some((files, reader)) => {
                let given = rust_struct
                    .registration
                    .map(|registration| registration.shaders.reading_options());
                options.extend(self.shader_options(
                    &files,
                    reader,
                    &given.unwrap_or_default(),
                    copies,
                    rust_struct.package_dir(),
                ));
            }
            None if is_name_enough => {}
            None => return with(),
        }
        format!("#[ubo({})]", options.join(", "))
    }

    /// The attribute that limits a struct with no `shader` to `items`. Gives `None` unless a few
    /// files have them all, one reader has read those files, and the struct is the running
    /// package's.
    pub fn for_own_files(&self, id: StructId, items: &[ItemId]) -> Option<String> {
        let rust_struct = &self.survey.structs[id];
        let (files, reader) =
            self.files(items).filter(|(files, _)| files.len() <= MOST_OWN_FILES)?;
        let has_reader = |&item: &ItemId| {
            self.survey
                .reading_of(item)
                .is_some_and(|reading| reading.options.as_deref() == Some(reader))
        };
        items.iter().all(has_reader).then_some(())?;
        let options = self.shader_options(
            &files,
            reader,
            &ReadOptions::default(),
            items,
            rust_struct.package_dir(),
        );
        rust_struct.is_own.then(|| format!("#[ubo({})]", options.join(", ")))
    }

    /// The derive and the attribute that pair a struct which is yet to be derived with `copies`.
    pub fn for_new_struct(&self, copies: &[ItemId]) -> (&'static str, String) {
        let item = &self.survey.items[copies[0]];
        let mut options = naming(item, None, false);
        add_range(item, None, &mut options);

        // Where only a driver has the offsets, there is nothing to compare a struct's own bytes
        // with, so ubo has to pack the struct. An element takes its layout from its block.
        let is_block = item.role == ItemRole::Block;
        let derive = match item.entry.kind {
            _ if !item.is_left_to_driver() => "MatchesShader",
            _ if !is_block => "GlslStruct",
            BlockKind::Storage => "StorageBlock",
            _ => "UniformBlock",
        };
        if is_block && item.is_left_to_driver() {
            let qualifier = item.schema().ok().and_then(|schema| schema.head().qualifier);
            options.push(format!("layout = {:?}", qualifier.unwrap_or(Qualifier::Shared).word()));
        }

        let is_taken = self.bearers.contains_key(&*item.entry.name);
        let is_worth_naming = |(files, reader): &(Vec<&str>, &ReadOptions)| {
            is_taken || files.len() <= MOST_FILES && **reader == ReadOptions::default()
        };
        if let Some((files, reader)) = self.files(copies).filter(is_worth_naming) {
            let package = &self.survey.paths.working_dir;
            options.extend(self.shader_options(
                &files,
                reader,
                &ReadOptions::default(),
                copies,
                package,
            ));
        }
        (derive, format!("#[ubo({})]", options.join(", ")))
    }

    /// Whether giving the struct the name of `item` would be enough. It is if no other struct goes
    /// by that name, and the name would lead the struct to nothing else that it does not fit.
    pub fn is_name_enough(&self, id: StructId, item: &ShaderItem) -> bool {
        let Survey { structs, items, comparer, pairs, .. } = self.survey;
        let name = &*item.entry.name;
        let is_harmless = |&other: &ItemId| {
            let names_files = |&struct_id: &StructId| !structs[struct_id].shaders().is_empty();
            let is_taken = pairs.structs_of(other).iter().any(names_files);
            let is_copy = items[other].members_hash() == item.members_hash();
            items[other].lacks_offsets() || is_taken || is_copy || comparer.fits(id, &items[other])
        };
        !self.bearers.contains_key(name)
            && self.namesakes.get(name).is_some_and(|all| all.iter().all(is_harmless))
    }

    /// A file for each declaration among `copies`, and the options that the first was read with.
    /// Files that were read with other options are left out. Gives `None` if the first is in no
    /// file.
    fn files(&self, copies: &[ItemId]) -> Option<(Vec<&'a str>, &'a ReadOptions)> {
        let survey = self.survey;
        let reader = survey.reading_of(*copies.first()?)?.options.as_ref()?;
        let by_declaration = grouped(copies.iter().map(|&id| (&survey.items[id].members_site, id)));
        let readings = by_declaration.into_iter().filter_map(|(_, ids)| survey.reading_of(ids[0]));
        let alike = readings.filter(|reading| reading.options.as_ref() == Some(reader));
        Some((without_repeats(alike.map(|ShaderReading { path, .. }| &**path).collect()), reader))
    }

    /// The options of an attribute that read `files` as `reader` did. It leaves out those that the
    /// struct has `given` already, and those that mean nothing in the languages of `items`. Paths
    /// start at the folder `package`.
    fn shader_options(
        &self,
        files: &[&str],
        reader: &ReadOptions,
        given: &ReadOptions,
        items: &[ItemId],
        package: &Path,
    ) -> Vec<String> {
        let path = |shown: &str| format!("{:?}", self.survey.paths.written(package, shown));
        let paths = |all: &[String]| all.iter().map(|shown| path(shown)).collect();
        let mut options: Vec<String> =
            files.iter().map(|file| format!("shader = {}", path(file))).collect();

        let has = |language| items.iter().any(|&id| self.survey.items[id].language == language);
        let [has_glsl, has_wgsl, has_module] = Language::ALL.map(has);
        let packages =
            reader.packages.iter().map(|(name, folder)| format!("{name} = {}", path(folder)));
        let lists: [(&str, bool, Vec<String>); 5] = [
            ("defines", given.defines.is_empty(), reader.defines.iter().map(define).collect()),
            ("undefined", given.undefined.is_empty(), reader.undefined.clone()),
            ("include_dirs", given.include_dirs.is_empty(), paths(&reader.include_dirs)),
            ("prelude", given.preludes.is_empty(), paths(&reader.preludes)),
            ("packages", given.packages.is_empty() && has_wgsl, packages.collect()),
        ];
        for (key, is_wanted, values) in lists {
            if (has_glsl || has_wgsl) && is_wanted && !values.is_empty() {
                options.push(format!("{key}({})", values.join(", ")));
            }
        }

        let flags = [
            ("c_preprocessor", has_wgsl && reader.c_preprocessor && !given.c_preprocessor),
            ("vulkan", (has_glsl || has_module) && reader.is_vulkan && !given.is_vulkan),
        ];
        options.extend(flags.into_iter().filter(|(_, is_set)| *is_set).map(|(key, _)| key.into()));

        let language = reader.compiled_from.filter(|_| has_module && given.compiled_from.is_none());
        options.extend(language.map(|language| match language {
            SourceLanguage::Hlsl => "compiled_from = \"hlsl\"".into(),
            SourceLanguage::Slang => "compiled_from = \"slang\"".into(),
            _ => "compiled_from = \"glsl\"".into(),
        }));
        options
    }
}

/// The options by which a struct finds `item`. If the struct `keeps_name`, the item's name becomes
/// an alias. `rust_struct` is `None` for a struct that has no derive yet.
fn naming(item: &ShaderItem, rust_struct: Option<&RustStruct>, keeps_name: bool) -> Vec<String> {
    let entry = &item.entry;
    match (item.names().next(), entry.set.zip(entry.binding)) {
        (Some(name), _) if keeps_name || !is_identifier(name) => {
            [format!("alias = {name:?}")].into()
        }
        (Some(name), _) => [format!("name = {name:?}")].into(),
        (None, Some((set, binding))) => {
            [format!("set = {set}"), format!("binding = {binding}")].into()
        }
        (None, None) => {
            let has_option = rust_struct.is_some_and(|rust_struct| {
                rust_struct.checked.options.kind == BlockKind::PushConstant
            });
            (!has_option).then(|| "push_constant".into()).into_iter().collect()
        }
    }
}

/// Adds `offset = N` to `options` if `item` is a block of push constants that does not start at 0.
/// Those are pushed as a range, and a `MatchesShader` struct has to say where its range starts.
fn add_range(item: &ShaderItem, rust_struct: Option<&RustStruct>, options: &mut Vec<String>) {
    let start = item.schema().map_or(0, |schema| schema.root().offset);
    let lacks_range = rust_struct
        .is_none_or(|rust_struct| !rust_struct.checked.is_packed && !rust_struct.is_range());
    if item.entry.kind != BlockKind::PushConstant || start == 0 || !lacks_range {
        return;
    }
    let says_kind = rust_struct
        .is_some_and(|rust_struct| rust_struct.checked.options.kind == BlockKind::PushConstant);
    if !says_kind && options.iter().all(|option| option != "push_constant") {
        options.push("push_constant".into());
    }
    options.push(format!("offset = {start}"));
}

/// One macro as `defines(...)` takes it: a plain number bare, and anything else in quotes.
fn define((name, value): &(String, String)) -> String {
    match value.parse::<u32>() {
        Ok(number) if *value == format!("{number}") => format!("{name} = {number}"),
        _ => format!("{name} = {value:?}"),
    }
}
