//! Tells which items (blocks and structs of shaders) a Rust struct could be meant for.
//!
//! A struct *claims* an item if its name or an alias is one of the item's names. An item has
//! several: `uniform Camera { View view; } camera;` is found by `Camera` and by `camera`, and since
//! it only wraps a struct, by `View` and by `view` too. A claim's [`Key`] says which of those it
//! was. Whether a claim becomes a pair is up to `pairing.rs`.

use std::collections::{BTreeSet, HashMap};
use std::vec::Vec;

use ubo_layout::BlockKind;
use ubo_reflect::Key;

use super::item::{ItemRole, ShaderItem};
use super::items::ShaderItems;
use super::scope::AuditScope;
use super::structs::{RustStruct, RustStructs, StructId};

/// Which of the names of `item` the struct finds it by. Gives `None` if it finds none, or could not
/// stand for such an item.
pub(super) fn claim(rust_struct: &RustStruct, item: &ShaderItem) -> Option<Key> {
    let wanted = rust_struct.wanted();
    let is_possible = match item.role {
        ItemRole::Block => !rust_struct.is_glsl_struct(),
        _ if wanted.kind == Some(BlockKind::PushConstant) => false,
        ItemRole::Nested => true,
        ItemRole::Declared => rust_struct.is_glsl_struct() || !item.lacks_offsets(),
    };
    // A block with no name is found by its set and its binding, which counts as its own name.
    let by_binding =
        (item.role == ItemRole::Block && wanted.binds(&item.entry)).then_some(Key::Own);
    wanted.rank_of(&item.entry).map(|(rank, _)| rank.key).or(by_binding).filter(|_| is_possible)
}

/// Whether `key` finds a block by a name of its own, and not by that of a struct inside it.
pub(super) fn is_direct(key: Key, item: &ShaderItem) -> bool {
    item.role == ItemRole::Block && !matches!(key, Key::WrappedStruct | Key::WrappedMember)
}

/// For each item in scope, the structs that claim it, and by which of its names. Only structs that
/// name no file, or were generated, take part.
pub(super) fn claims_by_name(
    structs: &RustStructs,
    items: &ShaderItems,
    scope: &AuditScope,
) -> Vec<Vec<(StructId, Key)>> {
    let mut by_name: HashMap<&str, Vec<StructId>> = HashMap::new();
    let mut by_binding: HashMap<u32, Vec<StructId>> = HashMap::new();
    for (id, rust_struct) in structs
        .iter()
        .filter(|(_, rust_struct)| rust_struct.goes_by_name() || rust_struct.is_generated())
    {
        rust_struct.wanted().stems().for_each(|name| by_name.entry(name).or_default().push(id));
        if let Some(binding) = rust_struct.checked.options.binding {
            by_binding.entry(binding).or_default().push(id);
        }
    }

    let mut all = std::vec![Vec::new(); items.len()];
    for &id in &scope.items {
        let item = &items[id];
        let named = item.names().filter_map(|name| by_name.get(&**name));
        let binding = item.entry.binding.filter(|_| item.entry.is_nameless);
        let bound = binding.and_then(|binding| by_binding.get(&binding));
        let candidates: BTreeSet<StructId> = named.chain(bound).flatten().copied().collect();
        let claims = candidates
            .into_iter()
            .filter_map(|struct_id| Some((struct_id, claim(&structs[struct_id], item)?)));
        all[id] = claims.collect::<Vec<_>>();
        // A name that a composer may have mangled counts only where no exact name does.
        if all[id].iter().any(|&(_, key)| key != Key::Plain) {
            all[id].retain(|&(_, key)| key != Key::Plain);
        }
    }
    all
}
