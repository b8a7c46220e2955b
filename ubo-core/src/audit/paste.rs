//! Writes what to paste so that a struct becomes the partner of an item: an attribute for the
//! struct, or where no attribute could say it, a call for the audit.

use std::collections::HashMap;
use std::format;
use std::path::Path;
use std::string::String;
use std::vec::Vec;

use ubo_layout::{BlockKind, Language, SourceLanguage, is_identifier};
use ubo_reflect::ReadOptions;

use super::faults::{grouped, without_repeats};
use super::items::{Item, ItemId};
use super::pairing::claim;
use super::readings::Reading;
use super::structs::{RustStruct, StructId};
use super::survey::Survey;

/// With more files than this, a name alone is the better attribute, if it is enough.
const MOST_FILES: usize = 2;

/// No list of more files than this is offered, where that is only one of several cures.
const MOST_OWN_FILES: usize = 4;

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
        for (_, own) in survey.structs.iter().filter(|(_, own)| own.goes_by_name()) {
            *paster.bearers.entry(own.checked.name).or_default() += 1;
        }
        paster
    }

    /// What pairs the struct with `copies`, which have one name.
    pub fn for_struct(&self, id: StructId, copies: &[ItemId]) -> String {
        let (own, item) = (&self.survey.structs[id], &self.survey.items[copies[0]]);
        let with = || format!(".with::<{}>({:?})", own.rust_name, item.entry.label());
        if own.registration.is_none() || !own.is_own || own.is_generated() {
            return with();
        }
        let is_paired = !self.survey.pairs.items_of(id).is_empty();
        let has_name = own.checked.name != own.rust_name;
        let mut options = match claim(own, item) {
            Some(_) => Vec::new(),
            None => naming(item, Some(own), is_paired || has_name),
        };
        add_range(item, Some(own), &mut options);
        let is_name_enough =
            own.goes_by_name() && !options.is_empty() && self.is_name_enough(id, item);
        let files =
            self.files(copies).filter(|_| !item.is_left_to_driver() || own.checked.is_packed);
        match files {
            // `shader` would take the struct away from the blocks that its name has found.
            _ if own.goes_by_name() && is_paired && !is_name_enough => return with(),
            _ if is_name_enough && is_paired => {}
            Some((files, reader))
                if is_name_enough
                    && (files.len() > MOST_FILES || *reader != ReadOptions::default()) => {}
            Some((files, reader)) => {
                let given = own.registration.map(|it| it.shaders.reading_options());
                options.extend(self.reading(
                    &files,
                    reader,
                    &given.unwrap_or_default(),
                    copies,
                    own.package_dir(),
                ));
            }
            None if is_name_enough => {}
            None => return with(),
        }
        format!("#[ubo({})]", options.join(", "))
    }

    /// The attribute that keeps a struct with no `shader` to `items`, if a few files have them all,
    /// and one reader has read those.
    pub fn for_own_files(&self, id: StructId, items: &[ItemId]) -> Option<String> {
        let own = &self.survey.structs[id];
        let (files, reader) =
            self.files(items).filter(|(files, _)| files.len() <= MOST_OWN_FILES)?;
        let has_reader = |&item: &ItemId| {
            self.survey.reading_of(item).is_some_and(|it| it.options.as_deref() == Some(reader))
        };
        items.iter().all(has_reader).then_some(())?;
        let options =
            self.reading(&files, reader, &ReadOptions::default(), items, own.package_dir());
        own.is_own.then(|| format!("#[ubo({})]", options.join(", ")))
    }

    /// The attribute that pairs a struct which is yet to be derived with `copies`.
    pub fn for_new_struct(&self, copies: &[ItemId]) -> String {
        let item = &self.survey.items[copies[0]];
        let mut options = naming(item, None, false);
        add_range(item, None, &mut options);
        let is_taken = self.bearers.contains_key(&*item.entry.name);
        let is_worth_naming = |(files, reader): &(Vec<&str>, &ReadOptions)| {
            is_taken || files.len() <= MOST_FILES && **reader == ReadOptions::default()
        };
        let files =
            self.files(copies).filter(is_worth_naming).filter(|_| !item.is_left_to_driver());
        if let Some((files, reader)) = files {
            let package = &self.survey.paths.working_dir;
            options.extend(self.reading(&files, reader, &ReadOptions::default(), copies, package));
        }
        format!("#[ubo({})]", options.join(", "))
    }

    /// Whether no other struct goes by the name of `item`, and that name would lead the struct to
    /// nothing else that it does not fit.
    pub fn is_name_enough(&self, id: StructId, item: &Item) -> bool {
        let Survey { structs, items, comparer, pairs, .. } = self.survey;
        let name = &*item.entry.name;
        let is_harmless = |&other: &ItemId| {
            let names_files = |&own: &StructId| !structs[own].shaders().is_empty();
            let is_taken = pairs.structs_of(other).iter().any(names_files);
            let is_copy = items[other].members_hash() == item.members_hash();
            items[other].lacks_offsets() || is_taken || is_copy || comparer.fits(id, &items[other])
        };
        !self.bearers.contains_key(name)
            && self.namesakes.get(name).is_some_and(|all| all.iter().all(is_harmless))
    }

    /// A file for each declaration among `copies`, and the options that the first was read with.
    /// `None` if they are in no file.
    fn files(&self, copies: &[ItemId]) -> Option<(Vec<&'a str>, &'a ReadOptions)> {
        let survey = self.survey;
        let reader = survey.reading_of(*copies.first()?)?.options.as_ref()?;
        let by_declaration = grouped(copies.iter().map(|&id| (&survey.items[id].members_site, id)));
        let readings = by_declaration.into_iter().filter_map(|(_, ids)| survey.reading_of(ids[0]));
        let alike = readings.filter(|it| it.options.as_ref() == Some(reader));
        Some((without_repeats(alike.map(|Reading { path, .. }| &**path).collect()), reader))
    }

    /// The options that read `files` as `reader` did, but for those that a struct has `given`
    /// already, and those that mean nothing in the languages of `items`.
    fn reading(
        &self,
        files: &[&str],
        reader: &ReadOptions,
        given: &ReadOptions,
        items: &[ItemId],
        package: &Path,
    ) -> Vec<String> {
        let path = |shown: &str| format!("{:?}", self.survey.paths.written(package, shown));
        let paths = |all: &[String]| all.iter().map(|it| path(it)).collect();
        let mut options: Vec<String> =
            files.iter().map(|it| format!("shader = {}", path(it))).collect();
        let has = |language| items.iter().any(|&id| self.survey.items[id].language == language);
        let [has_glsl, has_wgsl, has_module] = Language::ALL.map(has);
        let packages = reader.packages.iter().map(|(name, it)| format!("{name} = {}", path(it)));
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

/// The options by which a struct finds `item`. If the struct `keeps_name`, the item's is an alias.
fn naming(item: &Item, own: Option<&RustStruct>, keeps_name: bool) -> Vec<String> {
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
            let has_option =
                own.is_some_and(|it| it.checked.options.kind == BlockKind::PushConstant);
            (!has_option).then(|| "push_constant".into()).into_iter().collect()
        }
    }
}

/// Push constants that start late are pushed as a range, which a struct's own memory has to say.
fn add_range(item: &Item, own: Option<&RustStruct>, options: &mut Vec<String>) {
    let start = item.schema().map_or(0, |schema| schema.root().offset);
    let lacks_range = own.is_none_or(|own| !own.checked.is_packed && !own.is_range());
    if item.entry.kind != BlockKind::PushConstant || start == 0 || !lacks_range {
        return;
    }
    let says_kind = own.is_some_and(|own| own.checked.options.kind == BlockKind::PushConstant);
    if !says_kind && options.iter().all(|option| option != "push_constant") {
        options.push("push_constant".into());
    }
    options.push(format!("offset = {start}"));
}

fn define((name, value): &(String, String)) -> String {
    match value.parse::<u32>() {
        Ok(number) if *value == format!("{number}") => format!("{name} = {number}"),
        _ => format!("{name} = {value:?}"),
    }
}
