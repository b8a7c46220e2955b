//! Gives a block's members their places.

use std::collections::HashMap;

use ubo_layout::{BlockKind, Rules, Standard, round_up};

use crate::prelude::*;
use crate::{Declared, DeclaredBlock, Record, Result};

/// Places each struct once for each layout and major axis, however often it is used.
#[derive(Default)]
pub(super) struct Placer {
    placed: HashMap<(*const Record, Rules), Placed>,
}

struct Placed {
    /// It is kept, so that no later struct gets its address.
    _declared: Arc<Record>,
    placed: Arc<Record>,
}

impl Placer {
    pub fn place(&mut self, mut record: Record, rules: Rules, is_vulkan: bool) -> Result<Record> {
        for member in &mut record.members {
            let Some(inner) = member.inner_record() else { continue };
            let rules = Rules { row_major: rules.row_major || member.row_major, ..rules };
            let key = (Arc::as_ptr(inner), rules);
            if !self.placed.contains_key(&key) {
                let placed = Arc::new(self.place(Record::clone(inner), rules, is_vulkan)?);
                self.placed.insert(key, Placed { _declared: inner.clone(), placed });
            }
            let lengths: Vec<_> = member.ty.lengths().collect();
            member.ty = Declared::Struct(self.placed[&key].placed.clone()).arrays(&lengths);
        }
        record.lay_out(rules, is_vulkan)
    }
}

/// A `buffer_reference` block of constant size, which is its stride. If the shader `steps`
/// addresses, it rounds the last member's end up to `buffer_reference_align`, whose default is 16.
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
    let stride = round_up(end, align.unwrap_or(if steps { 16 } else { extent.align }));
    let block = DeclaredBlock::new(body, BlockKind::Storage, Some(standard.qualifier()))?;
    // No option gives a Rust struct another stride than its layout's.
    let is_constant = block.is_constant && (!steps || stride == standard.rules().stride_of(extent));
    Ok(DeclaredBlock {
        is_constant,
        stride: steps.then_some(stride),
        ..block.behind_pointer(stride)
    })
}
