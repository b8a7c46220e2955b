//! What a buffer's bytes hold, with the Rust type left out. `attach` and `check_bindings` both
//! compare this with a program's block, so they cannot disagree.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::string::String;
use std::sync::Arc;

use crate::error::Error;
use crate::layout::Layout;
use crate::pack::{Derived, type_of};
use crate::schema::{self, Declared, Host, Record, Report, Schema};
use ubo_layout::{Place, Shape};

pub(crate) struct Contents {
    /// The block that the layout was made for.
    pub block_name: Arc<str>,
    /// The Rust struct, or for a block with none, the block again.
    host_name: Arc<str>,
    pub fields: Record,
    allow_inactive: bool,
    has_instance: bool,
    /// Where each of `fields` is written.
    root: Place,
    /// The bytes of a buffer, with one element in a run-time array.
    size: usize,
}

impl Contents {
    pub fn of_layout<T: Derived>(layout: &Layout<T>) -> Contents {
        Contents {
            block_name: layout.about.head.name.clone(),
            host_name: type_of::<T>().name().into(),
            fields: Record::of(type_of::<T>()),
            allow_inactive: T::__UBO_OPTIONS.allow_inactive,
            has_instance: T::__UBO_OPTIONS.instance.is_some(),
            root: layout.table.root().clone(),
            size: layout.buffer_size(1),
        }
    }

    pub fn of_schema(schema: &Schema) -> Contents {
        let head = schema.head();
        Contents {
            block_name: head.name.clone(),
            host_name: head.name.clone(),
            fields: schema.record().clone(),
            allow_inactive: head.allow_inactive,
            has_instance: head.has_prefix,
            root: schema.root().clone(),
            size: schema.buffer_size(1),
        }
    }

    /// Checks that these bytes are right for the block of `report`, whatever that is called. If
    /// only their places are wrong, `cure` may say what to do.
    pub fn check(
        &self,
        report: &Report,
        cure: impl FnOnce(&Schema) -> Option<String>,
    ) -> Result<(), Error> {
        let Contents { host_name, fields, allow_inactive, .. } = self;
        let host = Host::new(host_name, fields, *allow_inactive);
        let host = Host { places: Some(&self.root), ..host };
        let (theirs, root) = report.matched(host, self.has_instance)?;
        let theirs = theirs.usable()?;
        let sizes = [self.size, theirs.min_size().min(theirs.size())];
        schema::check_against(host, [&self.root, &root], sizes, &theirs, || cure(&theirs))
    }

    /// A hash of all that [`check`](Self::check) looks at.
    pub fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let Contents { block_name, host_name, allow_inactive, has_instance, size, .. } = self;
        (block_name, host_name, allow_inactive, has_instance, size).hash(&mut hasher);
        hash_fields(&self.fields, &mut hasher);
        hash_place(&self.root, &mut hasher);
        hasher.finish()
    }
}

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

fn hash_place(place: &Place, hasher: &mut DefaultHasher) {
    let steps = match place.shape {
        Shape::Strided { columns, scalars, .. } => (columns, scalars),
        Shape::Even { count, stride, .. } => (count, stride),
        Shape::Absent | Shape::Vector(_) | Shape::Struct | Shape::Uneven => (0, 0),
    };
    (place.offset, std::mem::discriminant(&place.shape), steps, place.inner.len()).hash(hasher);
    place.inner.iter().for_each(|inner| hash_place(inner, hasher));
}
