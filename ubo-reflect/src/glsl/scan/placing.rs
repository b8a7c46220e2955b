//! Gives the members of a block their offsets, including the members of the structs inside it.
//!
//! A GLSL struct has no layout of its own. `struct S { float a[2]; }` takes 32 bytes in a std140
//! block and 8 in a std430 block, and its matrices follow the `row_major` of the member that uses
//! it. So each use gets a copy of the struct with offsets under its own rules. The rules themselves
//! are in ubo-layout.

use std::collections::HashMap;

use ubo_layout::{BlockKind, Rules, Standard, round_up};

use crate::prelude::*;
use crate::{Declared, DeclaredBlock, Record, Result};

/// The default of `buffer_reference_align`, in bytes (GL_EXT_buffer_reference).
const DEFAULT_REFERENCE_ALIGN: usize = 16;

/// Lays out each struct once for each layout and major axis, however often it is used.
#[derive(Default)]
pub(super) struct RecordPlacer {
    /// The copies with offsets, by the address of the declared struct and the rules.
    placed: HashMap<(*const Record, Rules), LaidOutStruct>,
}

/// A struct that has been laid out under one set of rules.
struct LaidOutStruct {
    /// The struct as it was declared. Its address is the key, so it is kept alive, or a later
    /// struct might get the same address.
    _declared: Arc<Record>,
    placed: Arc<Record>,
}

impl RecordPlacer {
    /// Lays out the structs inside `record`, and then `record` itself.
    pub fn place(&mut self, mut record: Record, rules: Rules, is_vulkan: bool) -> Result<Record> {
        for member in &mut record.members {
            let Some(inner) = member.inner_record() else { continue };
            let rules = Rules { row_major: rules.row_major || member.row_major, ..rules };
            let key = (Arc::as_ptr(inner), rules);
            if !self.placed.contains_key(&key) {
                let placed = Arc::new(self.place(Record::clone(inner), rules, is_vulkan)?);
                self.placed.insert(key, LaidOutStruct { _declared: inner.clone(), placed });
            }
            let lengths: Vec<_> = member.ty.lengths().collect();
            member.ty = Declared::Struct(self.placed[&key].placed.clone()).arrays(&lengths);
        }
        record.lay_out(rules, is_vulkan)
    }
}

/// Makes the block for a `buffer_reference` that has no run-time array. Its size is its stride:
/// `round_up(end of the last member, align)`.
///
/// `align` is the block's `buffer_reference_align`. If that is not given, it is 16 for a shader
/// that `steps` references, as in `node + 1`, and otherwise the block's own alignment.
pub(super) fn referenced(
    body: Record,
    standard: Standard,
    align: Option<usize>,
    steps: bool,
) -> Result<DeclaredBlock> {
    let extent = body.extent();
    let last = body.members.iter().max_by_key(|member| member.spacing.offset);
    let last = last.expect("a record has members");
    let end = last.spacing.offset + last.field_extent(standard).map_or(0, |extent| extent.size);
    let stride =
        round_up(end, align.unwrap_or(if steps { DEFAULT_REFERENCE_ALIGN } else { extent.align }));

    let block = DeclaredBlock::new(body, BlockKind::Storage, Some(standard.qualifier()))?;
    // No option gives a Rust struct another stride than its layout's. So its constant offsets serve
    // only if that stride is the shader's, or if the shader never steps by it.
    let is_constant = block.is_constant && (!steps || stride == standard.rules().stride_of(extent));
    Ok(DeclaredBlock {
        is_constant,
        stride: steps.then_some(stride),
        ..block.behind_pointer(stride)
    })
}
