//! Finds what a Rust struct, or a name, stands for in a [`Shader`]: a block, or failing that, a
//! struct.
//!
//! `find` has the rule for blocks. A struct can be asked for too, since the element of a buffer's
//! array is often all that Rust declares: with `buffer B { Light lights[]; }`, the name `Light`
//! gives that struct as a storage block whose size is the array's stride. A struct's offsets depend
//! on the block that holds it, so it is found once for each layout (`struct_uses`). Only in WGSL
//! does a struct that no block holds have offsets.
//!
//! If nothing is found, `absence` says why.

use ubo_layout::{BlockKind, Language, quoted_list, shown};

use crate::absence::Absence;
use crate::block::{DeclaredBlock, ShaderEntry};
use crate::entry::{Entry, Key};
use crate::fault::Result;
use crate::find::{Hit, Selection, Wanted, find, wrong_kind};
use crate::shader::Shader;
use crate::struct_uses::{best_named, is_element};

/// What [`Shader::search`] found.
pub enum Search {
    /// One or more blocks, as indices into the shader's `blocks`.
    Blocks(Selection<Hit>),
    /// A struct, once for each way in which the shader lays it out. The list is never empty.
    Struct(Vec<ShaderEntry>),
}

impl Shader {
    /// The blocks that are `wanted`, or else the struct. The error says why there is neither.
    pub fn search(&self, wanted: Wanted<'_>) -> Result<Search> {
        match find(&self.blocks, wanted) {
            Some(found) => self.search_among_blocks(found, wanted),
            None => self.search_among_structs(wanted),
        }
    }

    /// The rest of a search that has `found` blocks.
    fn search_among_blocks(&self, found: Selection<Hit>, wanted: Wanted<'_>) -> Result<Search> {
        self.check_sets(&found)?;

        // In Slang, the struct behind a pointer may be an array's element too, with another stride.
        let hits = found.hits.iter().map(|hit| &self.blocks[hit.index]);
        let mut elements = Vec::new();
        if hits.clone().all(|entry| entry.is_pointee) {
            elements.extend(self.uses_of_struct(wanted).into_iter().filter(is_element));
        }
        Ok(match elements[..] {
            [] => Search::Blocks(found),
            _ => Search::Struct(hits.cloned().chain(elements).collect()),
        })
    }

    /// The rest of a search that has found no block.
    fn search_among_structs(&self, wanted: Wanted<'_>) -> Result<Search> {
        // A struct counts as a storage block. WGSL lays a struct out in the same way wherever it
        // is, so there it may count as a uniform block too.
        let is_wgsl = self.language == Language::Wgsl;
        let takes_struct = match wanted.kind {
            None | Some(BlockKind::Storage) => true,
            Some(kind) => kind == BlockKind::Uniform && is_wgsl,
        };

        // A block of the wanted name but another kind is an error, unless an element will do.
        let uses = self.uses_of_struct(wanted);
        let has_element = takes_struct && uses.iter().any(is_element);
        if let Some(fault) = wrong_kind(&self.blocks, wanted).filter(|_| !has_element) {
            return Err(fault);
        }

        let declared = self.declared(wanted);
        let Some(Entry { name, at, block, .. }) = uses.first().or(declared.first()).cloned() else {
            return Err(self.missing(wanted));
        };
        match (takes_struct, uses.is_empty()) {
            (false, _) => Err(Absence::IsStruct { name, at }.into()),
            (true, false) => Ok(Search::Struct(uses)),
            (true, true) if is_wgsl => Ok(Search::Struct(declared)),
            (true, true) => {
                // A block that cannot be read may be the one that uses the struct.
                let blocks = self.blocks.iter().map(|entry| entry.block.clone());
                let unread = [block].into_iter().chain(blocks).find_map(Result::err);
                Err(unread.unwrap_or_else(|| Absence::Unused { name, at }.into()))
            }
        }
    }

    /// The uses of the `wanted` struct as an array's element, where its name finds a block too.
    /// [`Shader::search`] then gives only the block, but the Rust struct may serve for both.
    pub fn elements_beside(&self, wanted: Wanted<'_>) -> Vec<ShaderEntry> {
        let hits = find(&self.blocks, wanted).map_or(Vec::new(), |found| found.hits);
        let names_struct =
            |hit: &Hit| wanted.names_struct_of(&self.blocks[hit.index], self.language);
        match hits.iter().any(names_struct) {
            true => self.uses_of_struct(wanted).into_iter().filter(is_element).collect(),
            false => Vec::new(),
        }
    }

    /// The struct that a Rust `GlslStruct` stands for. Its offsets do not matter, so a declaration
    /// will do, or else a use in a block, or else a block of that name. The list is never empty.
    pub fn search_struct(&self, wanted: Wanted<'_>) -> Result<Vec<ShaderEntry>> {
        let as_block = || {
            let hits = find(&self.blocks, wanted).map_or(Vec::new(), |found| found.hits);
            hits.iter().map(|hit| self.blocks[hit.index].clone()).collect()
        };
        let lists: [&dyn Fn() -> Vec<ShaderEntry>; 3] =
            [&|| self.declared(wanted), &|| self.uses_of_struct(wanted), &as_block];
        let found = lists.into_iter().map(|list| list()).find(|list| !list.is_empty());
        found.ok_or_else(|| {
            let names: Vec<_> = self.structs.iter().map(|entry| &*entry.name).collect();
            let (owner, name) = (self.label().into(), shown(wanted.name));
            let list = quoted_list(names.into_iter());
            let hidden = self.hidden_block_fault(wanted.name);
            hidden.unwrap_or_else(|| {
                self.with_skipped_import(Absence::NoStruct { owner, name, list }.into())
            })
        })
    }

    /// Fails if a binding with no set has found nameless blocks that differ, in different sets.
    fn check_sets(&self, found: &Selection<Hit>) -> Result<()> {
        let entries = || found.hits.iter().map(|hit| &self.blocks[hit.index]);
        let fingerprint =
            |entry: &ShaderEntry| entry.block.as_ref().ok().map(DeclaredBlock::fingerprint);
        let first = &self.blocks[found.hits[0].index];
        let other = entries()
            .find(|entry| entry.set != first.set && fingerprint(entry) != fingerprint(first));
        match (other.and_then(|other| first.set.zip(other.set)), first.binding) {
            (Some(sets), Some(binding)) if entries().all(|entry| entry.is_nameless) => {
                Err(Absence::SeveralSets { owner: self.label().into(), binding, sets }.into())
            }
            _ => Ok(()),
        }
    }

    /// The declarations of the `wanted` struct, whether a block uses it or not.
    fn declared(&self, wanted: Wanted<'_>) -> Vec<ShaderEntry> {
        best_named(&self.structs, wanted)
    }
}

impl Wanted<'_> {
    /// Whether the wanted name that finds `block` is that of a struct, which arrays may hold too. A
    /// name that is a block's own, or a variable's, stands for nothing else.
    pub fn names_struct_of<B>(&self, block: &Entry<B>, language: Language) -> bool {
        match self.names().find_map(|name| block.key_of(name)) {
            // WGSL's blocks go by the name of their struct.
            Some(Key::Own) => language == Language::Wgsl,
            Some(Key::WrappedStruct | Key::Plain) => true,
            Some(Key::Instance | Key::WrappedMember) | None => false,
        }
    }
}
