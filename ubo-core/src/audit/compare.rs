//! Compares one Rust struct with one item, by the checks that `ShaderBlocks::check` makes. A
//! verdict is remembered for all items that are alike, so copies of a block cost one comparison.

use std::cell::RefCell;
use std::collections::HashMap;
use std::string::{String, ToString};

use ubo_layout::{Backends, BlockKind};

use super::items::{Item, Role};
use super::structs::{RustStruct, RustStructs, StructId};
use crate::error::Error;
use crate::schema::{CheckedType, Host, OutlinedBlock, Record, Schema, match_fields};

pub(super) struct Comparer<'a> {
    structs: &'a RustStructs,
    /// For whatever does not give that option itself.
    backends: Backends,
    /// Whether a struct fits the items of one likeness.
    verdicts: RefCell<HashMap<(StructId, u64), bool>>,
    /// By likeness too. The search for suggestions compares one item with many structs.
    outlines: RefCell<HashMap<u64, Option<OutlinedBlock>>>,
}

impl<'a> Comparer<'a> {
    pub fn new(structs: &'a RustStructs, backends: Backends) -> Comparer<'a> {
        Comparer { structs, backends, verdicts: RefCell::default(), outlines: RefCell::default() }
    }

    /// Whether the struct has the bytes that `item` reads.
    pub fn fits(&self, id: StructId, item: &Item) -> bool {
        let own = &self.structs[id];
        let compare = || {
            if own.checked.is_packed || item.is_from_driver() {
                item.schema_to_compare().is_ok_and(|schema| check(own, item, &schema).is_ok())
            } else {
                has_right_kind(own, item) && self.own_memory_fits(&own.checked, item)
            }
        };
        *self.verdicts.borrow_mut().entry((id, item.likeness())).or_insert_with(compare)
    }

    fn own_memory_fits(&self, checked: &CheckedType, item: &Item) -> bool {
        let make = || OutlinedBlock::new(item.schema_to_compare().ok()?);
        let mut outlines = self.outlines.borrow_mut();
        let block = outlines.entry(item.likeness()).or_insert_with(make);
        block.as_ref().is_some_and(|block| block.matches(checked.ty, &checked.options))
    }

    /// Says how a struct that does not [fit](Self::fits) differs from `item`.
    pub fn difference(&self, id: StructId, item: &Item) -> String {
        match item.schema_to_compare() {
            Ok(schema) => check(&self.structs[id], item, &schema).err().map(|it| it.to_string()),
            Err(why) => Some(why.into()),
        }
        .unwrap_or_default()
    }

    /// Why wgpu's back ends cannot all read `item`, if that matters. `writer` is the struct whose
    /// bytes it reads, if there is one.
    pub fn unportable(&self, item: &Item, writer: Option<StructId>) -> Option<String> {
        let writer = writer.map(|id| &self.structs[id].checked.options);
        let backends = match writer.map(|options| options.backends) {
            None | Some(Backends::Unstated) => self.backends,
            Some(own) => own,
        };
        let is_storage = writer.is_some_and(|options| options.kind == BlockKind::Storage);
        item.schema().ok()?.unportable(backends, is_storage)
    }
}

/// Whether `item` is the kind of block that the struct is for. A shader's struct has no kind.
pub(super) fn has_right_kind(own: &RustStruct, item: &Item) -> bool {
    item.role != Role::Block || own.wanted().kind.is_none_or(|kind| kind == item.entry.kind)
}

/// It leaves `backends` to [`Comparer::unportable`], since no other struct would mend that.
fn check(own: &RustStruct, item: &Item, schema: &Schema) -> Result<(), Error> {
    let mut checked = own.checked;
    if own.is_glsl_struct() {
        return match_fields(Host::new(checked.name, &Record::of(checked.ty), false), schema);
    }
    if !has_right_kind(own, item) {
        schema.check_kind(checked.ty.name(), checked.options.kind)?;
    }
    checked.options.backends = Backends::Primary;
    checked.options.kind = schema.kind();
    schema.check_type(&checked)
}
