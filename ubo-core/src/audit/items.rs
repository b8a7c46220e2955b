//! The shader's side of an audit: one table of all items, which are the blocks and structs of every
//! shader that is read.
//!
//! A declaration that many files include becomes one item for each layout that it has, however
//! often it is read, so all later work is done once for it. To recognise a declaration, this table
//! also gives each file one id, whatever path leads to it.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Index;
use std::path::Path;
use std::string::{String, ToString};
use std::sync::Arc;
use std::vec::Vec;

use ubo_layout::{BlockKind, Language, Qualifier};
use ubo_reflect::{Cures, DeclaredBlock, Entry, Holder, Location, Shader, Usage};

use super::item::{FileId, ItemId, ItemRole, ShaderItem, Site, hash_of};
use crate::error::Error;
use crate::schema::{BlockHead, Schema, Surroundings};

/// Where a shader came from, which tells what its locations mean.
#[derive(Clone, Copy)]
pub(super) struct Provenance<'a> {
    /// The folder at which its paths start.
    pub root: &'a Path,
    /// What to call a text or a module that is in no file.
    pub label: &'a str,
    /// Whose options an error should name.
    pub cures: &'a Cures,
}

/// All items of an audit.
#[derive(Default)]
pub(super) struct ShaderItems {
    all: Vec<ShaderItem>,
    /// Finds an item by its declaration, its role and the hash of its layout. For an item that
    /// cannot be read, the hash is that of its error.
    ids: HashMap<(Site, ItemRole, u64), ItemId>,
    /// How many items each declaration has given in each role.
    layout_counts: HashMap<(Site, ItemRole), usize>,
    /// The id of each file by its canonical path, and of each other source by its label.
    file_ids: HashMap<String, FileId>,
    /// The id of each file by each spelling of its path, which spares asking the disk again.
    spellings: HashMap<Arc<str>, FileId>,
}

impl Index<ItemId> for ShaderItems {
    type Output = ShaderItem;

    fn index(&self, id: ItemId) -> &ShaderItem {
        &self.all[id]
    }
}

impl ShaderItems {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Whether some reading has found another layout for the item's declaration, or none.
    pub fn has_variants(&self, id: ItemId) -> bool {
        self.layout_counts
            .get(&(self[id].site.clone(), self[id].role))
            .is_some_and(|&count| count > 1)
    }

    /// The id for `name`, which is a file's canonical path, or the marked label of another source.
    pub fn file_named(&mut self, name: &str) -> FileId {
        let next = self.file_ids.len();
        self.file_ids.get(name).copied().unwrap_or_else(|| {
            self.file_ids.insert(name.into(), next);
            next
        })
    }

    /// The id of the file at `path`. The path is empty for a text or a module that is in no file.
    pub fn file_at(&mut self, path: &Arc<str>, from: Provenance<'_>) -> FileId {
        if path.is_empty() {
            // No path has a NUL in it, so a label cannot be taken for a file.
            return self.file_named(&["\0", from.label].concat());
        }

        // The paths of a labelled source start at another folder than all others, so their
        // spellings cannot share the cache.
        let has_usual_root = from.label.is_empty();
        if let Some(&known) = self.spellings.get(path).filter(|_| has_usual_root) {
            return known;
        }
        let whole = from.root.join(&**path);
        let file = self.file_named(&whole.canonicalize().unwrap_or(whole).to_string_lossy());
        self.spellings.extend(has_usual_root.then(|| (path.clone(), file)));
        file
    }

    /// Adds the block at `index` in `shader`, and the structs inside it.
    pub fn add_block(&mut self, shader: &Shader, index: usize, from: Provenance<'_>) -> ItemId {
        let entry = &shader.blocks[index];
        let mut site = self.site(&entry.at, &entry.name, from);
        // A WGSL block is named after its type, which several variables may have.
        match shader.language {
            Language::Glsl => {}
            Language::Wgsl => site.name = entry.instance.clone().unwrap_or(site.name),
            Language::SpirV => site.line = index,
        }
        let holder = if entry.kind == BlockKind::Uniform { Holder::Uniform } else { Holder::Other };
        self.add(entry, site, ItemRole::Block, &surroundings(shader, entry, holder), from)
    }

    /// Adds one of the structs that `shader` declares.
    pub fn add_declared(&mut self, shader: &Shader, index: usize, from: Provenance<'_>) -> ItemId {
        let entry = &shader.structs[index];
        let site = self.site(&entry.at, &entry.name, from);
        // Only storage can have a tail (a run-time array), so such a struct is surely in no
        // uniform.
        let is_storage = entry.block.as_ref().is_ok_and(|block| block.has_tail());
        let holder = if is_storage { Holder::Other } else { Holder::None };
        self.add(entry, site, ItemRole::Declared, &surroundings(shader, entry, holder), from)
    }

    /// Adds the block at `index` in a linked GL program.
    pub fn add_program_block(
        &mut self,
        entry: &Entry<Result<Schema, Error>>,
        index: usize,
        from: Provenance<'_>,
    ) -> ItemId {
        let at = labelled(&entry.at, from);
        let site = Site { line: index, ..self.site(&entry.at, &entry.name, from) };
        let schema =
            entry.block.clone().and_then(Schema::usable).map_err(|error| error.to_string());
        self.all.push(ShaderItem {
            schema: schema.map(|schema| {
                schema.with_head(BlockHead { at: at.clone(), ..schema.head().clone() })
            }),
            entry: Entry { at, ..entry.with_block(()) },
            role: ItemRole::Block,
            language: Language::Glsl,
            is_shared: false,
            members_site: site.clone(),
            site,
            // A driver may lay one declaration out anew for each program, so this item is like no
            // other.
            layout: hash_of(self.all.len()),
            members_hash: OnceCell::new(),
            usage: Usage::default(),
            inner: Vec::new(),
        });
        self.all.len() - 1
    }

    fn site(&mut self, at: &Location, name: &Arc<str>, from: Provenance<'_>) -> Site {
        Site { file: self.file_at(&at.file, from), line: at.line, name: name.clone() }
    }

    /// Gives the id of the item with this site, role and layout. If there is none yet, it is added,
    /// and so are the structs inside it.
    fn add(
        &mut self,
        entry: &Entry<ubo_reflect::Result<DeclaredBlock>>,
        site: Site,
        role: ItemRole,
        around: &Surroundings,
        from: Provenance<'_>,
    ) -> ItemId {
        let block = entry.block.as_ref().map_err(|fault| fault.worded(from.cures).to_string());
        let layout = match &block {
            Ok(block) => hash_of((
                (block.fingerprint(), block.size, block.is_bare, entry.kind, role),
                (around.language as u8, around.is_vulkan, around.holder),
            )),
            Err(why) => hash_of(why),
        };
        let next = self.all.len();
        let id = *self.ids.entry((site.clone(), role, layout)).or_insert(next);
        if id < next {
            self.add_usage(id, &around.usage);
            return id;
        }

        *self.layout_counts.entry((site.clone(), role)).or_default() += 1;
        let entry = Entry { at: labelled(&entry.at, from), ..entry.clone() };
        let members_site = match &block {
            Ok(block) if around.language == Language::Wgsl && !block.is_bare => {
                self.site(&block.at, &block.name, from)
            }
            _ => site.clone(),
        };
        let schema = block.clone().and_then(|_| {
            let schema = Schema::of_entry_in(&entry, around.clone(), role != ItemRole::Block);
            schema.map_err(|error| error.to_string())
        });
        let is_shared = role == ItemRole::Block
            && around.language == Language::Glsl
            && block
                .as_ref()
                .is_ok_and(|block| matches!(block.layout, None | Some(Qualifier::Shared)));
        self.all.push(ShaderItem {
            entry: entry.with_block(()),
            role,
            language: around.language,
            is_shared,
            site,
            members_site,
            schema,
            layout,
            members_hash: OnceCell::new(),
            usage: Usage::clone(&around.usage),
            inner: Vec::new(),
        });

        // A struct that is only declared needs no nested items, since the structs inside it are
        // declared too. The exception is one that stands for a storage block.
        let has_layout = role != ItemRole::Declared || around.holder == Some(Holder::Other);
        if let (Ok(block), true) = (block, has_layout) {
            self.all[id].inner = self.add_nested(block, around, from);
        }
        id
    }

    /// Adds an item for each member of `block` that is a struct or an array of structs. Gives the
    /// index of each such member, with its item.
    fn add_nested(
        &mut self,
        block: &DeclaredBlock,
        around: &Surroundings,
        from: Provenance<'_>,
    ) -> Vec<(usize, ItemId)> {
        let holder = around.holder.map(|outer| match outer {
            Holder::Uniform => Holder::InsideUniform,
            other => other,
        });
        let around = Surroundings { holder, ..around.clone() };
        let each = block.members.iter().enumerate().filter_map(|(index, member)| {
            let nested = block.struct_of(member)?;
            let site = self.site(&nested.at, &nested.name, from);
            Some((index, self.add(&nested, site, ItemRole::Nested, &around, from)))
        });
        each.collect()
    }

    /// Notes that another shader uses these members of the item, or of the structs inside it.
    fn add_usage(&mut self, id: ItemId, usage: &Usage) {
        if self.all[id].usage.add(usage) {
            for (_, inner) in self.all[id].inner.clone() {
                self.add_usage(inner, usage);
            }
        }
    }

    /// Calls `visit` for each of `starts` and each item inside them, depth first. It goes into an
    /// item only if `visit` returns true, which `visit` should do only once for each item.
    pub fn descend(
        &self,
        starts: impl IntoIterator<Item = ItemId>,
        mut visit: impl FnMut(ItemId) -> bool,
    ) {
        let mut pending: Vec<ItemId> = starts.into_iter().collect();
        pending.reverse();
        while let Some(id) = pending.pop() {
            if visit(id) {
                pending.extend(self[id].inner.iter().rev().map(|&(_, inner)| inner));
            }
        }
    }
}

/// What a comparison has to know of the shader around `entry`. `holder` is the kind of variable
/// that holds it, which matters only in WGSL.
fn surroundings(
    shader: &Shader,
    entry: &Entry<ubo_reflect::Result<DeclaredBlock>>,
    holder: Holder,
) -> Surroundings {
    // The usage is cut down to this block's own members. Most shaders then have the same usage of
    // it.
    let usage = entry.block.as_ref().map(|block| shader.usage.within(block));
    Surroundings {
        language: shader.language,
        is_vulkan: shader.is_vulkan,
        usage: Arc::new(usage.unwrap_or_default()),
        holder: (shader.language == Language::Wgsl).then_some(holder),
    }
}

/// `at`, with the source's label where it has no file.
pub(super) fn labelled(at: &Location, from: Provenance<'_>) -> Location {
    let file = if at.file.is_empty() { from.label.into() } else { at.file.clone() };
    Location { file, ..at.clone() }
}
