//! Picks the blocks that `include_blocks!` declares, from all files of a program.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use proc_macro2::Ident;
use syn::LitStr;
use ubo_reflect::{Base, Block, Declared, Kind, Language, Location, Member, Shader, Struct};

use crate::errors::Errors;

pub struct Picked<'a> {
    pub path: &'a LitStr,
    pub declared: &'a Declared,
    pub block: &'a Block,
    /// From whichever file gives one.
    pub binding: Option<u32>,
    pub instance: Option<&'a str>,
    pub language: Language,
    file: usize,
}

/// Each wanted block that can be read. One that several files share comes once.
pub fn pick<'a>(
    files: &'a [(&'a LitStr, Shader)],
    only: Option<&[Ident]>,
    errors: &mut Errors,
) -> Vec<Picked<'a>> {
    let is_named = |declared: &Declared, name: &Ident| {
        declared.names().into_iter().flatten().any(|own| name == own)
    };
    let is_wanted = |declared: &Declared, language| match only {
        Some(names) => names.iter().any(|name| is_named(declared, name)),
        None => language != Language::Glsl || why_left_out(declared).is_none(),
    };
    let mut picker = Picker::default();
    for (file, (path, shader)) in files.iter().enumerate() {
        let mut messages = Vec::new();
        for declared in shader.blocks.iter().filter(|declared| is_wanted(declared, shader.language))
        {
            let outcome = declared.block.as_ref().map_err(String::clone).and_then(|block| {
                picker.add(Picked {
                    path,
                    declared,
                    block,
                    binding: declared.binding,
                    instance: declared.instance.as_deref(),
                    language: shader.language,
                    file,
                })
            });
            messages.extend(outcome.err());
        }
        let vanished = shader.hidden.iter().filter(|(_, doubt)| doubt.is_error && only.is_none());
        messages.extend(vanished.map(|(name, doubt)| doubt.about(name)));
        for message in
            messages.into_iter().filter(|message| picker.reported.insert(message.clone()))
        {
            errors.at(path, message);
        }
    }
    let all = || files.iter().flat_map(|(_, shader)| &shader.blocks);
    for name in
        only.into_iter().flatten().filter(|name| !all().any(|declared| is_named(declared, name)))
    {
        errors.at(name, missing(files, &name.to_string()));
    }
    if let (Some((path, shader)), true) =
        (files.first(), picker.picked.is_empty() && errors.count() == 0)
    {
        let left_out = all().find_map(|declared @ Declared { name, at, .. }| {
            Some(format!(
                "`{name}` at {at} {}, and there is no other block: name it in `only({name})`",
                why_left_out(declared)?
            ))
        });
        errors.at(path, left_out.unwrap_or_else(|| shader.empty()));
    }
    picker.picked
}

/// Those who read GLSL without `only` declare these blocks elsewhere.
fn why_left_out(declared: &Declared) -> Option<&'static str> {
    match declared {
        Declared { at: Location { is_imported: true, .. }, .. } => {
            Some("is behind an engine's own import")
        }
        Declared { kind: Kind::PushConstant, .. } => Some("is a push-constant block"),
        Declared { is_pointee: true, .. } => Some("is a `buffer_reference` block"),
        _ => None,
    }
}

fn missing(files: &[(&LitStr, Shader)], name: &str) -> String {
    if let Some((_, shader)) =
        files.iter().find(|(_, shader)| shader.may_hide(name) || shader.switches_off(name))
    {
        return shader.missing(name);
    }
    let mut names: Vec<&str> =
        files.iter().flat_map(|(_, shader)| &shader.blocks).map(|block| &*block.name).collect();
    names.sort_unstable();
    names.dedup();
    match &names[..] {
        [] => format!(
            "there is no block `{name}`, nor any other: check the paths, and pass the host's macros in `defines(...)`"
        ),
        _ => format!("there is no block `{name}`: name one of `{}`", names.join("`, `")),
    }
}

#[derive(Default)]
struct Picker<'a> {
    picked: Vec<Picked<'a>>,
    /// The first block of each name, by its index in `picked`.
    /// In WGSL and SPIR-V, one type may serve several kinds of variable.
    blocks: HashMap<(&'a str, Option<Kind>), usize>,
    /// The first struct of each name, and its file.
    structs: HashMap<&'a str, (&'a Struct, usize)>,
    compared: HashMap<*const Struct, Result<(), String>>,
    reported: HashSet<String>,
}

/// Whether two structs of one name agree. Their places may differ, since those follow from their blocks.
fn same_members(a: &Struct, b: &Struct) -> bool {
    let outline = |member: &Member| (member.name.clone(), member.type_name(Language::Glsl));
    a.members.iter().map(outline).eq(b.members.iter().map(outline))
}

fn conflict(name: &str, first: &Location, second: &Location) -> String {
    format!(
        "`{name}` at {second} differs from the one at {first}: declare it in the same way in both, or \
         give each file an `include_blocks!` in a module of its own"
    )
}

impl<'a> Picker<'a> {
    /// One file may declare two things of one name, for two stages. Two files may not.
    fn add(&mut self, new: Picked<'a>) -> Result<(), String> {
        let structs = self.add_structs(&new.block.members, new.file);
        let is_same_block = |a: &Picked, b: &Picked| {
            (a.declared.kind, a.block.fingerprint()) == (b.declared.kind, b.block.fingerprint())
        };
        let key =
            (&*new.declared.name, (new.language != Language::Glsl).then_some(new.declared.kind));
        let index = *self.blocks.entry(key).or_insert(self.picked.len());
        let first = match self.picked.get_mut(index) {
            // Several variables of one type are one struct, which then has no instance or binding of its own.
            Some(first)
                if new.language != Language::Glsl
                    && !new.declared.name.is_empty()
                    && is_same_block(first, &new) =>
            {
                first.binding = first.binding.filter(|_| first.binding == new.binding);
                first.instance = first.instance.filter(|_| first.instance == new.instance);
                return structs;
            }
            Some(first) if first.file != new.file && !new.declared.name.is_empty() => first,
            _ => {
                self.picked.push(new);
                return structs;
            }
        };
        structs?;
        let is_same = |a: &Picked, b: &Picked| {
            is_same_block(a, b) && a.binding.zip(b.binding).is_none_or(|(a, b)| a == b)
        };
        if !is_same(first, &new) {
            return Err(conflict(&new.declared.name, &first.declared.at, &new.declared.at));
        }
        first.binding = first.binding.or(new.binding);
        Ok(())
    }

    /// Fails for the innermost struct that differs, since those around it differ only through it.
    fn add_structs(&mut self, members: &'a [Member], file: usize) -> Result<(), String> {
        for member in members {
            let Base::Struct(new) = &member.base else { continue };
            if !self.compared.contains_key(&Arc::as_ptr(new)) {
                let outcome = self.add_structs(&new.members, file).and_then(|()| {
                    let (first, first_file) = *self.structs.entry(&new.name).or_insert((new, file));
                    let is_same =
                        first_file == file || new.name.is_empty() || same_members(first, new);
                    if is_same { Ok(()) } else { Err(conflict(&new.name, &first.at, &new.at)) }
                });
                self.compared.insert(Arc::as_ptr(new), outcome);
            }
            self.compared[&Arc::as_ptr(new)].clone()?;
        }
        Ok(())
    }
}

/// One warning for each picked block that any file leaves in doubt.
pub fn doubts<'a>(
    files: &'a [(&'a LitStr, Shader)],
    picked: &[Picked],
) -> Vec<(&'a LitStr, String)> {
    let mut names: HashSet<&str> = picked.iter().map(|picked| &*picked.declared.name).collect();
    let all = files
        .iter()
        .flat_map(|(path, shader)| shader.blocks.iter().map(move |declared| (*path, declared)));
    let each = all.filter_map(|(path, Declared { name, doubt, .. })| {
        let message = doubt.as_ref()?.about(name);
        names.remove(&**name).then_some((path, message))
    });
    each.collect()
}
