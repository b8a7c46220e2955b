//! The shader's side of an audit. In go the blocks and structs of each shader that is read, and out
//! comes one table of *items*. A declaration that many files include is one item for each layout
//! that it has, so all later work is done once for it.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Index;
use std::path::Path;
use std::string::{String, ToString};
use std::sync::Arc;
use std::vec::Vec;

use ubo_layout::{BlockKind, Language, Place, Qualifier, Shape};
use ubo_reflect::{Cures, DeclaredBlock, Entry, Holder, Location, Shader, Usage};

use crate::error::Error;
use crate::schema::{Head, OffsetSource, Record, Schema, Surroundings};

pub(super) type ItemId = usize;

/// A file, or a source that was passed to `Audit::blocks`.
pub(super) type FileId = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Block,
    /// A struct, as a block lays it out.
    Nested,
    /// A struct, as a text declares it. Only WGSL's has offsets.
    Declared,
}

/// Which declaration something is, however the path to its file was spelled.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub file: FileId,
    /// A module or a program has no lines, so there this is the block's position.
    line: usize,
    name: Arc<str>,
}

pub(super) struct Item {
    /// Its names, its kind and its place.
    pub entry: Entry<()>,
    pub role: Role,
    pub language: Language,
    /// Whether it is a block of GLSL that says `shared`, or has no layout qualifier.
    pub is_shared: bool,
    pub site: Site,
    /// Where its members are declared. For a variable of WGSL, that is its struct's site.
    pub members_site: Site,
    /// Its layout, or why it cannot be read.
    schema: Result<Schema, String>,
    /// A hash of all in `schema` that a comparison looks at.
    layout: u64,
    /// Worked out on demand, since most nested structs have no pair and never need it.
    members_hash: OnceCell<u64>,
    /// The members that look like padding, but that any shader with this item uses.
    pub usage: Usage,
    /// The item for each member that is a struct or an array of structs, by the member's index.
    pub inner: Vec<(usize, ItemId)>,
}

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

#[derive(Default)]
pub(super) struct Items {
    all: Vec<Item>,
    /// An item that cannot be read has the hash of its error in place of that of its layout.
    ids: HashMap<(Site, Role, u64), ItemId>,
    /// How many items each declaration has given in each role.
    layout_counts: HashMap<(Site, Role), usize>,
    file_ids: HashMap<String, FileId>,
    /// The same by each spelling of a path, which spares asking the disk again.
    spellings: HashMap<Arc<str>, FileId>,
}

pub(super) fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Hashes the names and the types of the members of `record`, and where `place` has them.
fn hash_members(record: &Record, place: &Place) -> u64 {
    let each = record.members.iter().zip(&place.inner).map(|(member, mut place)| {
        let (offset, mut levels) = (place.offset, Vec::new());
        while let Shape::Even { count, stride, .. } = place.shape {
            levels.push((count, stride));
            place = place.member(0);
        }
        let basic = member.ty.innermost().as_basic().map(|it| (it, place.shape.strides(it)));
        let inner = member.inner_record().map(|inner| hash_members(inner, place));
        (&member.name, offset, levels, basic, inner)
    });
    hash_of((place.offset, each.collect::<Vec<_>>()))
}

impl Item {
    /// The error is why it cannot be read.
    pub fn schema(&self) -> Result<&Schema, &str> {
        self.schema.as_ref().map_err(String::as_str)
    }

    /// [`schema`](Self::schema), knowing what all shaders do with its padding.
    pub fn schema_to_compare(&self) -> Result<Schema, &str> {
        let usage = Some(Arc::new(self.usage.clone()));
        self.schema().map(|schema| schema.with_head(Head { usage, ..schema.head().clone() }))
    }

    /// The same for two items that any struct fits or misses alike.
    pub fn likeness(&self) -> u64 {
        hash_of((self.layout, &self.usage))
    }

    /// The same for two items that are copies of one another, such as a block in a text and in the
    /// module that was compiled from it.
    pub fn copy_key(&self) -> (String, bool, u64) {
        (self.entry.label(), self.role == Role::Block, self.members_hash())
    }

    /// The same for two items with the same members at the same offsets, in any language. A block
    /// that only wraps a struct counts as that struct.
    pub fn members_hash(&self) -> u64 {
        *self.members_hash.get_or_init(|| match self.schema() {
            Ok(schema) => match schema.record().wrapped() {
                Some((_, inner)) => hash_members(inner, schema.root().member(0)),
                None => hash_members(schema.record(), schema.root()),
            },
            Err(why) => hash_of(why),
        })
    }

    pub fn is_from_driver(&self) -> bool {
        self.schema().is_ok_and(|schema| schema.head().source == OffsetSource::Driver)
    }

    /// Whether it is from GLSL that does not settle its offsets.
    pub fn is_left_to_driver(&self) -> bool {
        self.schema().is_ok_and(|it| matches!(it.head().source, OffsetSource::LeftToDriver(_)))
    }

    /// Whether it is a struct that no rules lay out. GLSL's get their offsets only from a block.
    pub fn lacks_offsets(&self) -> bool {
        self.role == Role::Declared && self.language != Language::Wgsl
    }

    /// Whether it is a struct that an array holds.
    pub fn is_element(&self) -> bool {
        self.role == Role::Nested
            && self.schema().is_ok_and(|it| it.head().element_stride.is_some())
    }

    /// Each name that finds it. One may repeat.
    pub fn names(&self) -> impl Iterator<Item = &Arc<str>> {
        let Entry { name, instance, keys, .. } = &self.entry;
        let all = [name].into_iter().chain(instance).chain(keys.iter().map(|(_, name)| name));
        all.filter(|name| !name.is_empty())
    }

    /// As in "uniform block `Camera`".
    pub fn title(&self) -> String {
        let noun = if self.role == Role::Block { self.entry.kind.noun() } else { "struct" };
        std::format!("{noun} `{}`", ubo_layout::shown(&self.entry.label()))
    }
}

impl Index<ItemId> for Items {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.all[id]
    }
}

impl Items {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Whether some reading has found another layout for the item's declaration, or none.
    pub fn has_variants(&self, id: ItemId) -> bool {
        self.layout_counts.get(&(self[id].site.clone(), self[id].role)).is_some_and(|&it| it > 1)
    }

    /// `name` is the one name of a file, or of a source that is none.
    pub fn file_named(&mut self, name: &str) -> FileId {
        let next = self.file_ids.len();
        self.file_ids.get(name).copied().unwrap_or_else(|| {
            self.file_ids.insert(name.into(), next);
            next
        })
    }

    /// The file at `path`, which is empty for a text or a module that is in none.
    pub fn file_at(&mut self, path: &Arc<str>, from: Provenance<'_>) -> FileId {
        if path.is_empty() {
            // No path has a NUL in it, so a label cannot be taken for a file.
            return self.file_named(&["\0", from.label].concat());
        }
        // The paths of a labelled source start at another folder than all others.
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
        match shader.language {
            Language::Glsl => {}
            Language::Wgsl => site.name = entry.instance.clone().unwrap_or(site.name),
            Language::SpirV => site.line = index,
        }
        let holder = if entry.kind == BlockKind::Uniform { Holder::Uniform } else { Holder::Other };
        self.add(entry, site, Role::Block, &surroundings(shader, entry, holder), from)
    }

    /// Adds one of the structs that `shader` declares.
    pub fn add_declared(&mut self, shader: &Shader, index: usize, from: Provenance<'_>) -> ItemId {
        let entry = &shader.structs[index];
        let site = self.site(&entry.at, &entry.name, from);
        // Only storage can have a run-time array.
        let is_storage = entry.block.as_ref().is_ok_and(|block| block.has_tail());
        let holder = if is_storage { Holder::Other } else { Holder::None };
        self.add(entry, site, Role::Declared, &surroundings(shader, entry, holder), from)
    }

    /// Adds the block at `index` in the linked program that is called `label`.
    pub fn add_program_block(
        &mut self,
        entry: &Entry<Result<Schema, Error>>,
        index: usize,
        from: Provenance<'_>,
    ) -> ItemId {
        let at = labelled(&entry.at, from);
        let site = Site { line: index, ..self.site(&entry.at, &entry.name, from) };
        let schema = entry.block.clone().and_then(Schema::usable).map_err(|it| it.to_string());
        self.all.push(Item {
            schema: schema.map(|it| it.with_head(Head { at: at.clone(), ..it.head().clone() })),
            entry: Entry { at, ..entry.with_block(()) },
            role: Role::Block,
            language: Language::Glsl,
            is_shared: false,
            members_site: site.clone(),
            site,
            // A driver may lay one declaration out anew for each program.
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

    fn add(
        &mut self,
        entry: &Entry<ubo_reflect::Result<DeclaredBlock>>,
        site: Site,
        role: Role,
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
            let schema = Schema::of_entry_in(&entry, around.clone(), role != Role::Block);
            schema.map_err(|error| error.to_string())
        });
        self.all.push(Item {
            entry: entry.with_block(()),
            role,
            language: around.language,
            is_shared: role == Role::Block
                && around.language == Language::Glsl
                && block
                    .as_ref()
                    .is_ok_and(|it| matches!(it.layout, None | Some(Qualifier::Shared))),
            site,
            members_site,
            schema,
            layout,
            members_hash: OnceCell::new(),
            usage: Usage::clone(&around.usage),
            inner: Vec::new(),
        });
        // The structs inside one that is only declared are declared themselves, and have items.
        let has_layout = role != Role::Declared || around.holder == Some(Holder::Other);
        if let (Ok(block), true) = (block, has_layout) {
            self.all[id].inner = self.add_nested(block, around, from);
        }
        id
    }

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
            Some((index, self.add(&nested, site, Role::Nested, &around, from)))
        });
        each.collect()
    }

    fn add_usage(&mut self, id: ItemId, usage: &Usage) {
        if self.all[id].usage.add(usage) {
            for (_, inner) in self.all[id].inner.clone() {
                self.add_usage(inner, usage);
            }
        }
    }

    /// Calls `visit` for each of `starts` and each item inside them. It goes into an item only if
    /// `visit` returns true, which it should do once for each.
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

fn surroundings(
    shader: &Shader,
    entry: &Entry<ubo_reflect::Result<DeclaredBlock>>,
    holder: Holder,
) -> Surroundings {
    // Without the names of other things, most shaders have the same usage of a block.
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
