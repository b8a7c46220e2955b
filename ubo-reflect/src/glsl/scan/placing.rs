//! Gives a block's members their places.

use crate::rules::lay_out;
use crate::{Base, Packing, Struct};

use crate::glsl::Result;
use crate::prelude::*;

/// Places each struct once for each layout and major axis, however often it is used.
#[derive(Default)]
pub(super) struct Placer {
    placed: BTreeMap<(*const Struct, Packing, bool), Placed>,
}

struct Placed {
    /// It is kept, so that no later struct gets its address.
    _declared: Arc<Struct>,
    placed: Arc<Struct>,
}

impl Placer {
    /// With `row_major`, all matrices inside `declared` are.
    pub fn place(
        &mut self,
        mut declared: Struct,
        packing: Packing,
        row_major: bool,
        is_vulkan: bool,
    ) -> Result<Struct> {
        for member in &mut declared.members {
            let Base::Struct(inner) = &mut member.base else { continue };
            let row_major = row_major || member.row_major;
            let key = (Arc::as_ptr(inner), packing, row_major);
            if !self.placed.contains_key(&key) {
                let placed = self.place(Struct::clone(inner), packing, row_major, is_vulkan)?;
                self.placed
                    .insert(key, Placed { _declared: inner.clone(), placed: Arc::new(placed) });
            }
            *inner = self.placed[&key].placed.clone();
        }
        lay_out(declared, packing, row_major, is_vulkan)
    }
}
