//! Compares one Rust struct with one item (a block or a struct of a shader), by the checks that
//! `ShaderBlocks::check` makes.
//!
//! `fits` gives only a verdict, and `difference` gives the words for a pair that does not fit. A
//! verdict is remembered for all items that are alike, so the copies of a block cost one
//! comparison.

use std::cell::RefCell;
use std::collections::HashMap;
use std::string::{String, ToString};

use ubo_layout::{Backends, BlockKind};

use super::item::{ItemRole, ShaderItem};
use super::structs::{RustStruct, RustStructs, StructId};
use crate::error::Error;
use crate::schema::{CheckedType, Host, OutlinedBlock, Record, Schema, match_fields};

/// Compares structs with items, and remembers the results.
pub(super) struct PairComparer<'a> {
    structs: &'a RustStructs,
    /// The audit's option `backends`, for whatever does not give that option itself.
    backends: Backends,
    /// Whether a struct fits the items that have one `ShaderItem::likeness`.
    verdicts: RefCell<HashMap<(StructId, u64), bool>>,
    /// For each likeness, the item as the flat tables that the comparison by bytes walks. They are
    /// kept because the search for suggestions compares one item with many structs.
    outlines: RefCell<HashMap<u64, Option<OutlinedBlock>>>,
}

impl<'a> PairComparer<'a> {
    pub fn new(structs: &'a RustStructs, backends: Backends) -> PairComparer<'a> {
        PairComparer {
            structs,
            backends,
            verdicts: RefCell::default(),
            outlines: RefCell::default(),
        }
    }

    /// Whether the struct has the bytes that `item` reads.
    pub fn fits(&self, id: StructId, item: &ShaderItem) -> bool {
        let rust_struct = &self.structs[id];
        let compare = || {
            if rust_struct.checked.is_packed || item.is_from_driver() {
                item.schema_to_compare()
                    .is_ok_and(|schema| check(rust_struct, item, &schema).is_ok())
            } else {
                has_right_kind(rust_struct, item)
                    && self.own_memory_fits(&rust_struct.checked, item)
            }
        };
        *self.verdicts.borrow_mut().entry((id, item.likeness())).or_insert_with(compare)
    }

    /// Whether a `MatchesShader` struct's own memory has the bytes that `item` reads. It gives no
    /// message, which makes it quicker than [`check`].
    fn own_memory_fits(&self, checked: &CheckedType, item: &ShaderItem) -> bool {
        let make = || OutlinedBlock::new(item.schema_to_compare().ok()?);
        let mut outlines = self.outlines.borrow_mut();
        let block = outlines.entry(item.likeness()).or_insert_with(make);
        block.as_ref().is_some_and(|block| block.matches(checked.ty, &checked.options))
    }

    /// Says how a struct that does not [fit](Self::fits) differs from `item`.
    pub fn difference(&self, id: StructId, item: &ShaderItem) -> String {
        match item.schema_to_compare() {
            Ok(schema) => {
                check(&self.structs[id], item, &schema).err().map(|error| error.to_string())
            }
            Err(why) => Some(why.into()),
        }
        .unwrap_or_default()
    }

    /// Says why one of wgpu's back ends that the program runs on cannot read `item`, if so.
    /// `writer` is the struct whose bytes the item reads, if there is one.
    pub fn unportable(&self, item: &ShaderItem, writer: Option<StructId>) -> Option<String> {
        let writer = writer.map(|id| &self.structs[id].checked.options);
        let backends = match writer.map(|options| options.backends) {
            None | Some(Backends::Unstated) => self.backends,
            Some(stated) => stated,
        };
        let is_storage = writer.is_some_and(|options| options.kind == BlockKind::Storage);
        item.schema().ok()?.unportable(backends, is_storage)
    }
}

/// Whether `item` is the kind of block that the struct is for. A shader's struct has no kind.
pub(super) fn has_right_kind(rust_struct: &RustStruct, item: &ShaderItem) -> bool {
    item.role != ItemRole::Block
        || rust_struct.wanted().kind.is_none_or(|kind| kind == item.entry.kind)
}

/// The full comparison, with its error. `schema` is that of `item`. The limits of wgpu's back ends
/// are left to [`PairComparer::unportable`], since no other struct would mend those.
fn check(rust_struct: &RustStruct, item: &ShaderItem, schema: &Schema) -> Result<(), Error> {
    let mut checked = rust_struct.checked;
    if rust_struct.is_glsl_struct() {
        return match_fields(Host::new(checked.name, &Record::of(checked.ty), false), schema);
    }
    if !has_right_kind(rust_struct, item) {
        schema.check_kind(checked.ty.name(), checked.options.kind)?;
    }

    checked.options.backends = Backends::Primary;
    checked.options.kind = schema.kind();
    schema.check_type(&checked)
}
