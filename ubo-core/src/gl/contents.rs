//! Describes what a buffer's bytes hold, and checks that description against a program's block.
//!
//! A [`BufferContents`] is made from a `Layout<T>` or from a `Schema`. It has no type parameter, so
//! it can be kept in a table and found again from a buffer's label. `attach` and `check_bindings`
//! both compare through it, so they cannot disagree.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::string::String;
use std::sync::Arc;

use crate::error::Error;
use crate::layout::Layout;
use crate::pack::{Derived, type_of};
use crate::schema::{self, Declared, Host, Record, Report, Schema};
use ubo_layout::{Place, Shape};

/// The values that the host (the user's Rust program) writes into a buffer, and their offsets.
pub(crate) struct BufferContents {
    /// The block that the layout was made for.
    pub block_name: Arc<str>,
    /// What errors call the host's side: the Rust struct's name, or with no struct, the block's.
    host_name: Arc<str>,
    /// The names and types of the values that are written.
    pub fields: Record,
    /// Whether a program's block may lack some of `fields`.
    allow_inactive: bool,
    /// Whether the block is known to have an instance name. GL then reports its members as
    /// `Block.member`, which could otherwise be taken for the members of a struct.
    has_instance: bool,
    /// The table of offsets at which `fields` are written.
    root: Place,
    /// The size of the buffer, counting one element for a run-time array.
    size: usize,
}

impl BufferContents {
    pub fn of_layout<T: Derived>(layout: &Layout<T>) -> BufferContents {
        BufferContents {
            block_name: layout.about.head.name.clone(),
            host_name: type_of::<T>().name().into(),
            fields: Record::of(type_of::<T>()),
            allow_inactive: T::__UBO_OPTIONS.allow_inactive,
            has_instance: T::__UBO_OPTIONS.instance.is_some(),
            root: layout.table.root().clone(),
            size: layout.buffer_size(1),
        }
    }

    pub fn of_schema(schema: &Schema) -> BufferContents {
        let head = schema.head();
        BufferContents {
            block_name: head.name.clone(),
            host_name: head.name.clone(),
            fields: schema.record().clone(),
            allow_inactive: head.allow_inactive,
            has_instance: head.has_prefix,
            root: schema.root().clone(),
            size: schema.buffer_size(1),
        }
    }

    /// Checks that these bytes are right for the block that `report` describes, whatever that block
    /// is called. If the members agree and only their offsets or the size are wrong, `cure` may
    /// give an edit for the error to offer.
    pub fn check(
        &self,
        report: &Report,
        cure: impl FnOnce(&Schema) -> Option<String>,
    ) -> Result<(), Error> {
        let BufferContents { host_name, fields, allow_inactive, .. } = self;
        let host = Host::new(host_name, fields, *allow_inactive);
        let host = Host { places: Some(&self.root), ..host };
        let (block, block_root) = report.matched(host, self.has_instance)?;
        let block = block.usable()?;

        let needed_size = block.min_size().min(block.size());
        let (roots, sizes) = ([&self.root, &block_root], [self.size, needed_size]);
        schema::check_against(host, roots, sizes, &block, || cure(&block))
    }

    /// A hash of all that [`check`](Self::check) looks at. A buffer's label carries it.
    pub fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let BufferContents { block_name, host_name, allow_inactive, has_instance, size, .. } = self;
        (block_name, host_name, allow_inactive, has_instance, size).hash(&mut hasher);
        hash_fields(&self.fields, &mut hasher);
        hash_place(&self.root, &mut hasher);
        hasher.finish()
    }
}

/// Hashes the names and types of the members of `record`, at every depth.
fn hash_fields(record: &Record, hasher: &mut DefaultHasher) {
    record.members.len().hash(hasher);
    for member in &record.members {
        (&member.name, member.rust.map(|field| field.len_of)).hash(hasher);
        member.ty.lengths().for_each(|len| len.hash(hasher));
        let element = member.ty.innermost();
        (std::mem::discriminant(element), element.as_basic()).hash(hasher);
        match element {
            Declared::Struct(inner) => hash_fields(inner, hasher),
            Declared::Unknown(gl_type) => gl_type.hash(hasher),
            Declared::Basic(..) | Declared::Array(..) => {}
        }
    }
}

/// Hashes the offsets and strides of `place` and of all places inside it.
fn hash_place(place: &Place, hasher: &mut DefaultHasher) {
    let steps = match place.shape {
        Shape::Strided { columns, scalars, .. } => (columns, scalars),
        Shape::Even { count, stride, .. } => (count, stride),
        Shape::Absent | Shape::Vector(_) | Shape::Struct | Shape::Uneven => (0, 0),
    };
    (place.offset, std::mem::discriminant(&place.shape), steps, place.inner.len()).hash(hasher);
    place.inner.iter().for_each(|inner| hash_place(inner, hasher));
}
