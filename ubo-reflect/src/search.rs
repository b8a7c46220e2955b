//! Finds what a Rust struct stands for in a shader: a block, or failing that, a struct.

use std::collections::HashSet;
use std::sync::Arc;

use ubo_layout::{BlockKind, Language, quoted_list, shown};

use crate::block::DeclaredBlock;
use crate::entry::{Entry, Key};
use crate::fault::{Cures, Fault, FaultKind, Result, faults};
use crate::find::{Hit, Selection, Wanted, find, not_found, wrong_kind};
use crate::location::Location;
use crate::portability::Holder;
use crate::shader::Shader;
use crate::tree::{Declaration, Record};

type Read = Entry<Result<DeclaredBlock>>;

pub enum Search {
    /// Indices into the shader's `blocks`.
    Blocks(Selection<Hit>),
    /// A struct, once for each way in which the shader lays it out. There is at least one.
    Struct(Vec<Read>),
}

impl Shader {
    pub fn search(&self, wanted: Wanted<'_>) -> Result<Search> {
        if let Some(found) = find(&self.blocks, wanted) {
            self.check_sets(&found)?;
            // In Slang, the struct behind a pointer may be an array's element too.
            let hits = found.hits.iter().map(|hit| &self.blocks[hit.index]);
            let mut uses = Vec::new();
            if hits.clone().all(|entry| entry.is_pointee) {
                uses.extend(self.uses(wanted).into_iter().filter(is_element));
            }
            return Ok(match uses[..] {
                [] => Search::Blocks(found),
                _ => Search::Struct(hits.cloned().chain(uses).collect()),
            });
        }
        let is_wgsl = self.language == Language::Wgsl;
        let takes_struct = match wanted.kind {
            None | Some(BlockKind::Storage) => true,
            Some(kind) => kind == BlockKind::Uniform && is_wgsl,
        };
        let uses = self.uses(wanted);
        if let (Some(fault), false) =
            (wrong_kind(&self.blocks, wanted), takes_struct && uses.iter().any(is_element))
        {
            return Err(fault);
        }
        let declared = self.declared(wanted);
        let Some(Entry { name, at, block, .. }) = uses.first().or(declared.first()).cloned() else {
            return Err(self.missing(wanted));
        };
        match (takes_struct, uses.is_empty()) {
            (false, _) => Err(NoBlock::IsStruct { name, at }.into()),
            (true, false) => Ok(Search::Struct(uses)),
            (true, true) if is_wgsl => Ok(Search::Struct(declared)),
            (true, true) => {
                // A block that cannot be read may be the one that uses the struct.
                let blocks = self.blocks.iter().map(|entry| entry.block.clone());
                let unread = [block].into_iter().chain(blocks).find_map(Result::err);
                Err(unread.unwrap_or_else(|| NoBlock::Unused { name, at }.into()))
            }
        }
    }

    /// The struct that is `wanted` as the element of an array, if its name finds a block too.
    pub fn elements_beside(&self, wanted: Wanted<'_>) -> Vec<Read> {
        let hits = find(&self.blocks, wanted).map_or(Vec::new(), |found| found.hits);
        match hits.iter().any(|hit| wanted.names_struct_of(&self.blocks[hit.index], self.language))
        {
            true => self.uses(wanted).into_iter().filter(is_element).collect(),
            false => Vec::new(),
        }
    }

    /// How the shader holds `entry`, which is one of its structs if `is_struct`, and else a block.
    pub fn holder_of<B>(&self, entry: &Entry<B>, is_struct: bool) -> Holder {
        let is_uniform = |kind| kind == BlockKind::Uniform;
        if !is_struct {
            return if is_uniform(entry.kind) { Holder::Uniform } else { Holder::Other };
        }
        fn bodies(entry: &Read) -> Option<&Record> {
            entry.block.as_ref().ok().map(|block| &*block.body)
        }
        let variables = |of_uniforms: bool| {
            let all = self.blocks.iter().filter(move |it| is_uniform(it.kind) == of_uniforms);
            all.filter_map(bodies)
        };
        // Only storage can have a run-time array.
        let with_tails = self.structs.iter().filter_map(bodies).filter(|it| it.has_tail());
        match () {
            () if holds(variables(true), &entry.name) => Holder::InsideUniform,
            () if holds(variables(false).chain(with_tails), &entry.name) => Holder::Other,
            () => Holder::None,
        }
    }

    /// The struct that a `GlslStruct` stands for, whose offsets do not matter. There is at least
    /// one.
    pub fn search_struct(&self, wanted: Wanted<'_>) -> Result<Vec<Read>> {
        let as_block = || {
            let hits = find(&self.blocks, wanted).map_or(Vec::new(), |found| found.hits);
            hits.iter().map(|hit| self.blocks[hit.index].clone()).collect()
        };
        let lists: [&dyn Fn() -> Vec<Read>; 3] =
            [&|| self.declared(wanted), &|| self.uses(wanted), &as_block];
        let found = lists.into_iter().map(|list| list()).find(|list| !list.is_empty());
        found.ok_or_else(|| {
            let names: Vec<_> = self.structs.iter().map(|entry| &*entry.name).collect();
            let (owner, name) = (self.label().into(), shown(wanted.name));
            let list = quoted_list(names.into_iter());
            let hidden = self.hidden(wanted.name);
            hidden.unwrap_or_else(|| self.noting(NoBlock::NoStruct { owner, name, list }.into()))
        })
    }

    /// Says why the shader has no such block.
    pub fn missing(&self, wanted: Wanted<'_>) -> Fault {
        self.hidden(wanted.name).unwrap_or_else(|| {
            self.noting(match self.blocks[..] {
                [] if self.language != Language::SpirV => {
                    NoBlock::AtAll { owner: self.label().into() }.into()
                }
                _ => not_found(&self.listed(wanted), wanted, self.label()),
            })
        })
    }

    /// What a name could have found: the blocks, and for all but push constants, the structs that
    /// are an array's element.
    fn listed(&self, wanted: Wanted<'_>) -> Vec<Read> {
        let mut listed = self.blocks.clone();
        if matches!(wanted.kind, None | Some(BlockKind::Storage)) {
            let mut seen: HashSet<Arc<str>> = listed.iter().map(|it| it.name.clone()).collect();
            let is_other = |record: &Record| wanted.names().all(|name| *record.name != *name);
            let elements = self.uses_of(&|record| !record.name.is_empty() && is_other(record));
            let elements = elements.into_iter().filter(is_element);
            listed.extend(elements.filter(|element| seen.insert(element.name.clone())));
        }
        listed
    }

    /// Says why the shader has no block at all.
    pub fn empty(&self) -> Fault {
        let switched_off = self.switched_off.iter().find(|(_, off)| off.is_block);
        self.missing(Wanted::named(switched_off.map_or("", |(name, _)| name)))
    }

    /// Says what hides `name`, if the text seems to declare it.
    pub fn hidden(&self, name: &str) -> Option<Fault> {
        let off = self.switched_off.get(name);
        let off =
            off.map(|off| NoBlock::SwitchedOff { name: name.into(), reason: off.reason.clone() });
        let unclosed = || {
            let name = if name.is_empty() { String::new() } else { format!(" `{}`", shown(name)) };
            Some(NoBlock::Unclosed { name, brace: self.unclosed.clone()? })
        };
        off.or_else(unclosed).map(Fault::from)
    }

    /// Adds that what is missing may come from an import which was skipped.
    fn noting(&self, fault: Fault) -> Fault {
        match self.skipped.clone() {
            Some(hint) if hint.kind() == FaultKind::NotFound => {
                NoBlock::WithHint { fault, hint }.into()
            }
            Some(skipped) => NoBlock::AfterSkipped { fault, skipped }.into(),
            None => fault,
        }
    }

    /// Fails if a binding has found different nameless blocks in different sets.
    fn check_sets(&self, found: &Selection<Hit>) -> Result<()> {
        let entries = || found.hits.iter().map(|hit| &self.blocks[hit.index]);
        let outline = |entry: &Read| entry.block.as_ref().ok().map(DeclaredBlock::fingerprint);
        let first = &self.blocks[found.hits[0].index];
        let other =
            entries().find(|entry| entry.set != first.set && outline(entry) != outline(first));
        match (other.and_then(|other| first.set.zip(other.set)), first.binding) {
            (Some(sets), Some(binding)) if entries().all(|entry| entry.is_nameless) => {
                Err(NoBlock::SeveralSets { owner: self.label().into(), binding, sets }.into())
            }
            _ => Ok(()),
        }
    }

    fn declared(&self, wanted: Wanted<'_>) -> Vec<Read> {
        best_named(&self.structs, wanted)
    }

    /// The struct of the wanted name, in each layout in which a block holds it.
    fn uses(&self, wanted: Wanted<'_>) -> Vec<Read> {
        let is_named = |record: &Record| {
            let plain = record.plain_name.as_deref();
            wanted.names().any(|name| *record.name == *name || plain == Some(name))
        };
        best_named(&self.uses_of(&is_named), wanted)
    }

    fn uses_of(&self, is_named: &dyn Fn(&Record) -> bool) -> Vec<Read> {
        let mut uses = Vec::new();
        let mut visited = HashSet::new();
        let mut listed = HashSet::new();
        for block in self.blocks.iter().flat_map(|entry| &entry.block) {
            let mut pending = vec![&block.body];
            while let Some(holder) = pending.pop() {
                if !visited.insert((Arc::as_ptr(holder), block.layout)) {
                    continue;
                }
                for member in &holder.members {
                    let Some(record) = member.inner_record() else { continue };
                    pending.push(record);
                    let stride = member.spacing.strides.last().copied();
                    if is_named(record)
                        && listed.insert((Arc::as_ptr(record), block.layout, stride))
                    {
                        uses.extend(block.struct_of(member));
                    }
                }
            }
        }
        // An array's element says all that a plain member of the same struct would.
        let elements: HashSet<_> = listed
            .iter()
            .filter(|(.., stride)| stride.is_some())
            .map(|(record, ..)| *record)
            .collect();
        uses.retain(|used: &Read| {
            used.block
                .iter()
                .all(|it| it.stride.is_some() || !elements.contains(&Arc::as_ptr(&it.body)))
        });
        uses
    }
}

impl Wanted<'_> {
    /// Whether the name that finds `block` is that of a struct, which arrays may hold too. A name
    /// that is a block's own, or a variable's, stands for nothing else.
    pub fn names_struct_of<B>(&self, block: &Entry<B>, language: Language) -> bool {
        match self.names().find_map(|name| block.key_of(name)) {
            // WGSL's blocks go by the name of their struct.
            Some(Key::Own) => language == Language::Wgsl,
            Some(Key::WrappedStruct | Key::Plain) => true,
            Some(Key::Instance | Key::WrappedMember) | None => false,
        }
    }
}

impl DeclaredBlock {
    /// The struct that `member` is, or is an array of, as this block lays it out. The member may
    /// lie at any depth.
    pub fn struct_of(&self, member: &Declaration) -> Option<Read> {
        let stride = member.spacing.strides.last().copied();
        let used = DeclaredBlock::of_struct(member.inner_record()?.clone(), self.layout, stride);
        Some(Entry::of_struct(DeclaredBlock {
            has_vulkan_default: self.has_vulkan_default,
            ..used
        }))
    }
}

impl Read {
    /// A struct, which only its own name finds.
    pub(crate) fn of_struct(block: DeclaredBlock) -> Read {
        let (name, at) = (block.name.clone(), block.at.clone());
        let keys = block.plain_name.iter().map(|name| (Key::Plain, name.clone()));
        Entry { keys: keys.collect(), ..Entry::named(name, BlockKind::Storage, at, Ok(block)) }
    }
}

fn is_element(used: &Read) -> bool {
    used.block.as_ref().is_ok_and(|block| block.stride.is_some())
}

/// Whether the struct called `name` is one of `records`, or is anywhere inside one.
fn holds<'a>(records: impl Iterator<Item = &'a Record>, name: &str) -> bool {
    let mut pending: Vec<&Record> = records.collect();
    let mut visited = HashSet::new();
    while let Some(record) = pending.pop() {
        if *record.name == *name {
            return true;
        }
        let inner = record.members.iter().filter_map(|member| member.inner_record());
        pending.extend(inner.filter(|it| visited.insert(Arc::as_ptr(it))).map(|it| &**it));
    }
    false
}

fn best_named(structs: &[Read], wanted: Wanted<'_>) -> Vec<Read> {
    let found = find(structs, Wanted { kind: None, binding: None, ..wanted });
    found.iter().flat_map(|found| &found.hits).map(|hit| structs[hit.index].clone()).collect()
}

faults!(
    #[cures(cures @ Cures { defines, .. })]
    enum NoBlock {
        #[kind(NotFound)]
        #[says(
            "{owner} declares no block: check that it is the right one, and pass the host's macros \
             in {defines}"
        )]
        AtAll { owner: String },
        #[kind(NotFound)]
        #[says("`{name}` is {reason}: switch it on with {defines}")]
        SwitchedOff { name: Arc<str>, reason: Arc<str> },
        #[says("no block{name} comes before the `{{` at {brace}, which never closes: close it")]
        Unclosed { name: String, brace: Location },
        #[says("{}{}", fault.worded(cures), skipped.worded(cures))]
        AfterSkipped { fault: Fault, skipped: Fault },
        #[kind(NotFound)]
        #[says("{}{}", fault.worded(cures), hint.worded(cures))]
        WithHint { fault: Fault, hint: Fault },
        #[kind(NotFound)]
        #[says(
            "`{name}`{} is a struct, and no block: derive `GlslStruct`, or for the element of an \
             array, `StorageBlock`",
            at.phrase()
        )]
        IsStruct { name: Arc<str>, at: Location },
        #[kind(NotFound)]
        #[says(
            "no block holds the struct `{name}`{}, so it has no layout: name a shader that uses it",
            at.phrase()
        )]
        Unused { name: Arc<str>, at: Location },
        #[kind(NotFound)]
        #[says(
            "{owner} has no struct `{name}`{}{list}: name one with `#[ubo(name = \"...\")]`, or \
             name the file that declares it",
            if list.is_empty() { "" } else { ", only " }
        )]
        NoStruct { owner: String, name: String, list: String },
        #[kind(Mismatch)]
        #[says(
            "{owner} has different blocks at binding {binding} of sets {} and {}: pick one with \
             `#[ubo(set = ...)]`",
            sets.0, sets.1
        )]
        SeveralSets { owner: String, binding: u32, sets: (u32, u32) },
    }
);
