//! Writes the faults for copies of a block that each match their struct, but contradict one
//! another.
//!
//! One field may cover several members, as `rows: [[f32; 4]; 2]` covers `top` and `bottom`. Rust
//! then says nothing of their order, so the struct matches a copy that has them swapped too, though
//! only one order can be right. This file compares the blocks of each struct with one another, and
//! writes an entry for each layout that has such a member at another offset.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use ubo_layout::{Kind, Member, Type, shown};

use super::faults::{AuditFaultKind, Faults, grouped};
use super::item::{ItemId, ShaderItem};
use super::structs::{RustStruct, StructId};
use super::survey::Survey;
use crate::schema::{At, Record};

/// A member that is no struct. Of an array of structs, only the first element's members count.
struct LeafMember {
    /// Its name with those of the structs around it, as in "light.color".
    path: String,
    offset: usize,
}

/// A member that two blocks have at different offsets, both inside one field.
struct Contradiction {
    member: LeafMember,
    /// The Rust field that covers the member in both blocks.
    field: &'static str,
    other_block: ItemId,
    other_offset: usize,
}

/// `matching` are the pairs that match.
pub(super) fn add_faults(survey: Survey<'_>, matching: &[(StructId, ItemId)], faults: &mut Faults) {
    let Survey { structs, items, .. } = survey;
    // A packed struct has a field for each member, and is written by name.
    let by_own_bytes = matching.iter().filter(|&&(struct_id, block)| {
        !structs[struct_id].checked.is_packed && !items[block].is_left_to_driver()
    });
    for (struct_id, blocks) in grouped(by_own_bytes.copied()) {
        let mut layouts = grouped(blocks.into_iter().map(|id| (items[id].members_hash(), id)));
        if layouts.len() < 2 {
            continue;
        }
        // The layout that most copies have is the least likely to be stale, so it sets the order.
        layouts.sort_by_key(|(_, copies)| Reverse(copies.len()));

        // For each field's start and each member in it: the first block that had it, and where.
        let mut first_seen: HashMap<(usize, String), (ItemId, usize)> = HashMap::new();
        for (_, copies) in layouts {
            let mut found = None;
            for member in leaves(&items[copies[0]]) {
                let Some((start, field)) = checked_field_at(&structs[struct_id], member.offset)
                else {
                    continue;
                };
                let seen = first_seen.entry((start, member.path.clone()));
                let (other_block, other_offset) = *seen.or_insert((copies[0], member.offset));
                if other_offset != member.offset && found.is_none() {
                    found = Some(Contradiction { member, field, other_block, other_offset });
                }
            }
            if let Some(found) = found {
                faults.add(
                    AuditFaultKind::Mismatch,
                    entry(survey, &structs[struct_id], &copies, &found),
                );
            }
        }
    }
}

/// The entry for the blocks `copies`, which have one layout.
fn entry(
    survey: Survey<'_>,
    rust_struct: &RustStruct,
    copies: &[ItemId],
    found: &Contradiction,
) -> String {
    let Contradiction { member, field, other_block, other_offset } = found;
    let (block, other) = (&survey.items[copies[0]], &survey.items[*other_block]);
    let table = match (block.schema(), other.schema()) {
        (Ok(here), Ok(there)) => here.beside(there, member.offset.min(*other_offset)),
        _ => String::new(),
    };
    format!(
        "{at}: the {title}{circumstances} has `{path}` at offset {offset}, but {other}\
         {other_circumstances} has it at {other_offset}:{table}\n  \
         {struct_title} fills both from `{field}`, which can have only one order\n  \
         - give both blocks the same members in the same order\n  \
         - if both are meant as they are, put `#[ubo(unchecked)]` on `{field}`{copies}",
        at = block.entry.at,
        title = block.title(),
        circumstances = survey.circumstances(copies[0]),
        path = shown(&member.path),
        offset = member.offset,
        other = survey.describe(*other_block),
        other_circumstances = survey.circumstances(*other_block),
        struct_title = rust_struct.title(),
        copies = survey.list("also", &copies[1..]),
    )
}

/// The members of `block` that have names and are not padding.
fn leaves(block: &ShaderItem) -> Vec<LeafMember> {
    let Ok(schema) = block.schema() else { return Vec::new() };
    let (record, root) = (schema.record(), At::root(schema.root()));
    // Copies may call the member that only wraps their struct, or an array of it, by any name.
    let wrapped = match &record.members[..] {
        [only] => only.inner_record().map(|inner| (&**inner, root.member(0).first_element())),
        _ => None,
    };
    let (record, at) = wrapped.unwrap_or((record, root));
    let mut leaves = Vec::new();
    add_leaves(block, record, at, "", &mut leaves);
    leaves
}

/// Adds the leaves of `record`, whose paths start with `prefix`.
fn add_leaves(
    block: &ShaderItem,
    record: &Record,
    at: At<'_>,
    prefix: &str,
    leaves: &mut Vec<LeafMember>,
) {
    for (index, member) in record.members.iter().enumerate() {
        let at = at.member(index).first_element();
        if at.place.is_absent() || member.is_nameless || block.usage.is_padding(&member.name) {
            continue;
        }
        let path = format!("{prefix}{}", member.name);
        match member.inner_record() {
            Some(inner) => add_leaves(block, inner, at, &format!("{path}."), leaves),
            None => leaves.push(LeafMember { path, offset: at.offset }),
        }
    }
}

/// The start and the name of the struct's innermost field that has the block's byte `offset`. Gives
/// `None` if there is no such field, or if it is `unchecked`.
fn checked_field_at(rust_struct: &RustStruct, offset: usize) -> Option<(usize, &'static str)> {
    let mut start = rust_struct.checked.options.offset.unwrap_or(0);
    let (mut ty, mut name): (&Type, _) = (rust_struct.checked.ty, None);
    loop {
        let inside = offset.checked_sub(start).filter(|&inside| inside < ty.memory.size)?;
        match ty.kind {
            _ if ty.innermost().members().is_empty() => return Some((start, name?)),
            Kind::Array(element, _) => {
                start += inside - inside % element.memory.size;
                ty = element;
            }
            _ => {
                let has_byte = |field: &&Member| {
                    (field.rust_offset..field.rust_offset + field.ty.memory.size).contains(&inside)
                };
                let field =
                    ty.members().iter().find(has_byte).filter(|field| !field.is_unchecked())?;
                start += field.rust_offset;
                (ty, name) = (field.ty, Some(field.rust_name));
            }
        }
    }
}
