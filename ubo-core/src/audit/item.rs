//! [`ShaderItem`]: one block or one struct of a shader, with one layout. Items are what an audit
//! pairs Rust structs with, and `items.rs` makes them.
//!
//! An audit has to know when two items are the same, in several senses. They may have one
//! declaration ([`Site`]), be alike to any comparison (`likeness`), or have the same members at the
//! same offsets in different files or languages (`members_hash`).

use std::cell::OnceCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use ubo_layout::{Language, Place, Shape};
use ubo_reflect::{Entry, Usage};

use crate::schema::{BlockHead, OffsetSource, Record, Schema};

/// An index into the table of items.
pub(super) type ItemId = usize;

/// Stands for a file, or for a source that was passed to `Audit::blocks`.
pub(super) type FileId = usize;

/// What an item is in its shader. One struct can be an item in both of the last two roles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ItemRole {
    /// A uniform block, a storage block or a block of push constants.
    Block,
    /// A struct, as a block lays it out.
    Nested,
    /// A struct, as a text declares it. Only in WGSL does that give it offsets.
    Declared,
}

/// Identifies a declaration, however the path to its file was spelled.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub file: FileId,
    /// A SPIR-V module or a GL program has no lines, so there this is the block's index.
    pub line: usize,
    pub name: Arc<str>,
}

/// A block or a struct of a shader, with one layout.
pub(super) struct ShaderItem {
    /// Its names, its kind and its location.
    pub entry: Entry<()>,
    pub role: ItemRole,
    pub language: Language,
    /// Whether it is a block of GLSL that says `shared`, or has no layout qualifier.
    pub is_shared: bool,
    /// Where it is declared.
    pub site: Site,
    /// Where its members are declared. For a variable of WGSL, that is its struct's site.
    pub members_site: Site,
    /// Its members and their offsets, or why it cannot be read.
    pub schema: Result<Schema, String>,
    /// A hash of all in `schema` that a comparison looks at.
    pub layout: u64,
    /// The result of the method of this name. It is worked out on demand, since most nested structs
    /// have no pair and never need it.
    pub members_hash: OnceCell<u64>,
    /// The members that are named like padding, but that some shader with this item uses.
    pub usage: Usage,
    /// The item for each member that is a struct or an array of structs, by the member's index.
    pub inner: Vec<(usize, ItemId)>,
}

/// A hash that is the same for equal values throughout a run.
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
        let basic =
            member.ty.innermost().as_basic().map(|basic| (basic, place.shape.strides(basic)));
        let inner = member.inner_record().map(|inner| hash_members(inner, place));
        (&member.name, offset, levels, basic, inner)
    });
    hash_of((place.offset, each.collect::<Vec<_>>()))
}

impl ShaderItem {
    /// Its members and their offsets, or why it cannot be read.
    pub fn schema(&self) -> Result<&Schema, &str> {
        self.schema.as_ref().map_err(String::as_str)
    }

    /// Like [`schema`](Self::schema), but with the `usage` of all shaders, so that a comparison
    /// takes no member for padding that any of them uses.
    pub fn schema_to_compare(&self) -> Result<Schema, &str> {
        let usage = Some(Arc::new(self.usage.clone()));
        self.schema().map(|schema| schema.with_head(BlockHead { usage, ..schema.head().clone() }))
    }

    /// A key that is the same for two items which any struct fits or misses alike.
    pub fn likeness(&self) -> u64 {
        hash_of((self.layout, &self.usage))
    }

    /// A key that is the same for two items which are copies of one another, such as a block in a
    /// text and in the module that was compiled from it.
    pub fn copy_key(&self) -> (String, bool, u64) {
        (self.entry.label(), self.role == ItemRole::Block, self.members_hash())
    }

    /// A key that is the same for two items with the same members at the same offsets, in any
    /// language. A block that only wraps a struct counts as that struct.
    pub fn members_hash(&self) -> u64 {
        *self.members_hash.get_or_init(|| match self.schema() {
            Ok(schema) => match schema.record().wrapped() {
                Some((_, inner)) => hash_members(inner, schema.root().member(0)),
                None => hash_members(schema.record(), schema.root()),
            },
            Err(why) => hash_of(why),
        })
    }

    /// Whether its offsets are those that a GL driver reported.
    pub fn is_from_driver(&self) -> bool {
        self.schema().is_ok_and(|schema| schema.head().source == OffsetSource::Driver)
    }

    /// Whether it is from GLSL that does not settle its offsets, as a `shared` block does not.
    pub fn is_left_to_driver(&self) -> bool {
        self.schema()
            .is_ok_and(|schema| matches!(schema.head().source, OffsetSource::LeftToDriver(_)))
    }

    /// Whether it is a struct that no rules lay out. A GLSL struct gets offsets only inside a
    /// block.
    pub fn lacks_offsets(&self) -> bool {
        self.role == ItemRole::Declared && self.language != Language::Wgsl
    }

    /// Whether it is a struct that an array holds.
    pub fn is_element(&self) -> bool {
        self.role == ItemRole::Nested
            && self.schema().is_ok_and(|schema| schema.head().element_stride.is_some())
    }

    /// Each name by which a struct can find it. A name may come more than once.
    pub fn names(&self) -> impl Iterator<Item = &Arc<str>> {
        let Entry { name, instance, keys, .. } = &self.entry;
        let all = [name].into_iter().chain(instance).chain(keys.iter().map(|(_, name)| name));
        all.filter(|name| !name.is_empty())
    }

    /// Its kind and its name, as in "uniform block `Camera`".
    pub fn title(&self) -> String {
        let noun = if self.role == ItemRole::Block { self.entry.kind.noun() } else { "struct" };
        std::format!("{noun} `{}`", ubo_layout::shown(&self.entry.label()))
    }
}
