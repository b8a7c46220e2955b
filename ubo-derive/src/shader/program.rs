//! Picks the blocks that `include_blocks!` declares structs for, from all files of a program.
//!
//! The files are often stages that repeat a block. Such a block is picked once, with the binding
//! from whichever file gives one. If two files declare a block or a struct of one name in different
//! ways, that is an error, since one Rust struct cannot serve both.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use proc_macro2::Ident;
use syn::LitStr;
use ubo_layout::{BlockKind, Language, quoted_list};
use ubo_reflect::{Declaration, DeclaredBlock, Entry, Location, Record, Shader};

use super::files::message;
use crate::errors::Errors;

/// A block as a file declares it, whose body may have failed to be read.
type DeclaredEntry = Entry<ubo_reflect::Result<DeclaredBlock>>;

/// A block that gets a struct.
pub struct Picked<'a> {
    /// The path of its file, as the macro's argument, for errors to point at.
    pub path: &'a LitStr,
    pub declared: &'a DeclaredEntry,
    /// The body of `declared`.
    pub block: &'a DeclaredBlock,
    /// The binding, from whichever file gives one.
    pub binding: Option<u32>,
    pub instance: Option<&'a str>,
    pub shader: &'a Shader,
    /// The index of its file among the macro's arguments.
    file: usize,
}

/// The blocks of `files` that can be read, and that are named in `only` if that is given. One that
/// several files share comes once.
pub fn pick<'a>(
    files: &'a [(LitStr, Arc<Shader>)],
    only: Option<&[Ident]>,
    errors: &mut Errors,
) -> Vec<Picked<'a>> {
    let is_named =
        |declared: &DeclaredEntry, name: &Ident| declared.key_of(&name.to_string()).is_some();
    // A block that comes from an engine's own import has its struct in that engine.
    let is_wanted = |declared: &DeclaredEntry| match only {
        Some(names) => names.iter().any(|name| is_named(declared, name)),
        None => !declared.at.is_imported,
    };

    let mut picker = Picker::default();
    for (file, (path, shader)) in files.iter().enumerate() {
        let mut messages = Vec::new();
        for declared in shader.blocks.iter().filter(|declared| is_wanted(declared)) {
            let outcome = declared.block.as_ref().map_err(message).and_then(|block| {
                picker.add(Picked {
                    path,
                    declared,
                    block,
                    binding: declared.binding,
                    instance: declared.instance.as_deref(),
                    shader,
                    file,
                })
            });
            messages.extend(outcome.err());
        }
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
        match all().find(|declared| declared.at.is_imported) {
            Some(Entry { name, at, .. }) => errors.at(
                path,
                format!(
                    "`{name}` at {at} is behind an engine's own import, and there is no other \
                     block: name it in `only({name})`"
                ),
            ),
            None => errors.at(path, message(&shader.no_blocks_fault())),
        }
    }
    picker.picked
}

/// The error for a `name` in `only(...)` that no file has a block for.
fn missing(files: &[(LitStr, Arc<Shader>)], name: &str) -> String {
    let shaders = || files.iter().map(|(_, shader)| &**shader);
    let may_hide =
        |shader: &&Shader| shader.hidden_block_fault(name).is_some() || shader.skipped.is_some();
    if let Some(shader) = shaders().find(may_hide) {
        return message(&shader.missing(ubo_reflect::Wanted::named(name)));
    }
    let names = shaders().flat_map(|shader| &shader.blocks).map(|block| &*block.name);
    match names.collect::<BTreeSet<_>>() {
        names if names.is_empty() => format!(
            "there is no block `{name}`, nor any other: check the paths, and pass the host's \
             macros in `defines(...)`"
        ),
        names => {
            format!("there is no block `{name}`: name one of {}", quoted_list(names.into_iter()))
        }
    }
}

/// The blocks so far, and what is needed to see whether the next one repeats or contradicts them.
#[derive(Default)]
struct Picker<'a> {
    picked: Vec<Picked<'a>>,
    /// The index in `picked` of the first block of each name. In WGSL and SPIR-V one type may serve
    /// several kinds of variable, so there the kind is in the key too.
    blocks: HashMap<(&'a str, Option<BlockKind>), usize>,
    /// The first struct of each name, and its file.
    structs: HashMap<&'a str, (&'a Record, usize)>,
    /// The outcome for each struct that has been compared with the first of its name.
    compared: HashMap<*const Record, Result<(), String>>,
    /// The errors so far. Stages repeat a mistake, and it is shown once.
    reported: HashSet<String>,
}

/// Whether two structs of one name have the same members. Their offsets follow from their blocks,
/// and may differ.
fn same_members(a: &Record, b: &Record) -> bool {
    let name_and_type =
        |member: &Declaration| (member.name.clone(), member.ty.name(Language::Glsl));
    a.members.iter().map(name_and_type).eq(b.members.iter().map(name_and_type))
}

fn conflict(name: &str, first: &Location, second: &Location) -> String {
    format!(
        "`{name}` at {second} differs from the one at {first}: declare it in the same way in \
         both, or give each file an `include_blocks!` in a module of its own"
    )
}

impl<'a> Picker<'a> {
    /// Adds `new`, or merges it with an earlier block of its name. One file may declare two
    /// different blocks of one name, for two stages. Two files may not.
    fn add(&mut self, new: Picked<'a>) -> Result<(), String> {
        let structs = self.add_structs(&new.block.members, new.file);
        let is_same_block = |a: &Picked, b: &Picked| {
            (a.declared.kind, a.block.fingerprint()) == (b.declared.kind, b.block.fingerprint())
        };

        let key = (
            &*new.declared.name,
            (new.shader.language != Language::Glsl).then_some(new.declared.kind),
        );
        let index = *self.blocks.entry(key).or_insert(self.picked.len());
        let first = match self.picked.get_mut(index) {
            // Several variables of one type are one struct, which then has no instance or binding.
            Some(first)
                if new.shader.language != Language::Glsl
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

        // The block repeats one of another file, so the two must agree.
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

    /// Compares each struct inside `members` with the first of its name in another file. It fails
    /// for the innermost struct that differs, since those around it differ only through that one.
    fn add_structs(&mut self, members: &'a [Declaration], file: usize) -> Result<(), String> {
        for member in members {
            let Some(new) = member.inner_record() else { continue };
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
