//! Gives a block's members their places.

use std::collections::HashMap;

use ubo_layout::Rules;

use crate::prelude::*;
use crate::{Declared, Record, Result};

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
