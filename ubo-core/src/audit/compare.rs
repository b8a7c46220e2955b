//! Compares one Rust struct with one item, by the checks that `ShaderBlocks::check` makes. A
//! verdict is remembered for all items that are alike, so copies of a block cost one comparison.

use std::cell::RefCell;
use std::collections::HashMap;
use std::string::{String, ToString};

use ubo_layout::{Backends, BlockKind};

use super::items::{Item, Role};
use super::structs::{RustStruct, RustStructs, StructId};
use crate::error::Error;
use crate::schema::{CheckedType, Host, Record, Schema, match_fields};

pub(super) struct Comparer<'a> {
    structs: &'a RustStructs,
    /// For whatever does not give that option itself.
    backends: Backends,
    /// Whether a struct fits the items of one likeness.
    verdicts: RefCell<HashMap<(StructId, u64), bool>>,
}

impl<'a> Comparer<'a> {
    pub fn new(structs: &'a RustStructs, backends: Backends) -> Comparer<'a> {
        Comparer { structs, backends, verdicts: RefCell::default() }
    }

    /// Whether the struct has the bytes that `item` reads.
    pub fn fits(&self, id: StructId, item: &Item) -> bool {
        let own = &self.structs[id];
        let CheckedType { ty, options, is_packed, .. } = &own.checked;
        let compare = || match item.schema_to_compare() {
            Ok(schema) if *is_packed || item.is_from_driver() => check(own, item, &schema).is_ok(),
            Ok(schema) => has_right_kind(own, item) && schema.has_own_bytes(ty, options),
            Err(_) => false,
        };
        *self.verdicts.borrow_mut().entry((id, item.likeness())).or_insert_with(compare)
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
