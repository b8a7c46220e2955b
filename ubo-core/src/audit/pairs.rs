//! The result of pairing: which Rust struct stands for which item (a block or a struct of a
//! shader). It can be looked up from either side. One struct may have many items, such as the
//! copies of its block, and one item several structs, such as ranges of push constants. Being a
//! pair says only that the two are meant for each other, and not that they match.

use std::collections::HashSet;
use std::vec::Vec;

use super::item::ItemId;
use super::structs::{RustStructs, StructId};

/// All pairs of an audit.
pub(super) struct Pairs {
    all: HashSet<(StructId, ItemId)>,
    by_item: Vec<Vec<StructId>>,
    by_struct: Vec<Vec<ItemId>>,
    /// For each struct, whether it is a field of a struct that has a pair.
    is_held: Vec<bool>,
}

impl Pairs {
    /// No pairs yet, for this many structs and items.
    pub fn new(structs: usize, items: usize) -> Pairs {
        Pairs {
            all: HashSet::new(),
            by_item: std::vec![Vec::new(); items],
            by_struct: std::vec![Vec::new(); structs],
            is_held: std::vec![false; structs],
        }
    }

    /// Pairs a struct with an item, unless they are a pair already.
    pub fn add(&mut self, struct_id: StructId, item: ItemId, structs: &RustStructs) {
        if !self.all.insert((struct_id, item)) {
            return;
        }
        if self.by_struct[struct_id].is_empty() {
            structs[struct_id].fields.iter().for_each(|&field| self.is_held[field] = true);
        }
        self.by_item[item].push(struct_id);
        self.by_struct[struct_id].push(item);
    }

    pub fn structs_of(&self, item: ItemId) -> &[StructId] {
        &self.by_item[item]
    }

    pub fn items_of(&self, struct_id: StructId) -> &[ItemId] {
        &self.by_struct[struct_id]
    }

    /// Whether the struct is a field of one that has a pair, and is checked as part of that.
    pub fn is_held(&self, struct_id: StructId) -> bool {
        self.is_held[struct_id]
    }

    /// Whether the struct is checked against anything at all.
    pub fn accounts_for(&self, struct_id: StructId) -> bool {
        self.is_held(struct_id) || !self.items_of(struct_id).is_empty()
    }
}
