//! The list of which Rust struct stands for which item, to be looked up from either side.

use std::collections::HashSet;
use std::vec::Vec;

use super::items::ItemId;
use super::structs::{RustStructs, StructId};

pub(super) struct Pairs {
    all: HashSet<(StructId, ItemId)>,
    by_item: Vec<Vec<StructId>>,
    by_struct: Vec<Vec<ItemId>>,
    /// For each struct, whether one that has a pair holds it as a field.
    is_held: Vec<bool>,
}

impl Pairs {
    pub fn new(structs: usize, items: usize) -> Pairs {
        Pairs {
            all: HashSet::new(),
            by_item: std::vec![Vec::new(); items],
            by_struct: std::vec![Vec::new(); structs],
            is_held: std::vec![false; structs],
        }
    }

    pub fn add(&mut self, own: StructId, item: ItemId, structs: &RustStructs) {
        if !self.all.insert((own, item)) {
            return;
        }
        if self.by_struct[own].is_empty() {
            structs[own].fields.iter().for_each(|&field| self.is_held[field] = true);
        }
        self.by_item[item].push(own);
        self.by_struct[own].push(item);
    }

    pub fn structs_of(&self, item: ItemId) -> &[StructId] {
        &self.by_item[item]
    }

    pub fn items_of(&self, own: StructId) -> &[ItemId] {
        &self.by_struct[own]
    }

    /// Whether the struct is a field of one that has a pair, and is checked as part of that.
    pub fn is_held(&self, own: StructId) -> bool {
        self.is_held[own]
    }

    /// Whether the struct is checked against anything at all.
    pub fn accounts_for(&self, own: StructId) -> bool {
        self.is_held(own) || !self.items_of(own).is_empty()
    }
}
