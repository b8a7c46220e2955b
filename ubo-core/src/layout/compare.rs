//! Compares one table with another.

use std::collections::BTreeSet;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::listing::{Listed, list};
use super::table;
use crate::describe::Type;
use crate::plan::Entry;
use crate::rules::{Rules, round_up};

/// std140 or std430, if it gives `ty` these entries and this size.
pub(super) fn equal_rules(ty: &Type, entries: &[Entry], size: usize) -> Option<Rules> {
    [Rules::STD140, Rules::STD430].into_iter().find(|&rules| {
        round_up(rules.block_size(ty), 16) == size
            && list(ty, rules, None)
                .0
                .iter()
                .map(|listed| table::entry(&listed.info))
                .eq(entries.iter().copied())
    })
}

/// Describes each member that `theirs` has and `ours` does not fill. An array counts once.
pub(super) fn placed_elsewhere(ty: &Type, ours: &[Entry], theirs: &[Entry]) -> Vec<String> {
    let describe = |entry: &Entry| {
        if entry.len == 0 {
            return "inactive".into();
        }
        let mut text = format!("at offset {}", entry.offset);
        if entry.len > 1 {
            text += &format!(", {} elements {} bytes apart", entry.len, entry.array_stride);
        }
        if entry.scalar_stride as usize != entry.basic.scalar.size() {
            text += &format!(", row_major with stride {}", entry.scalar_stride);
        } else if entry.basic.is_matrix() {
            text += &format!(", column_major with stride {}", entry.column_stride);
        }
        text
    };
    let (mut differences, mut seen) = (Vec::new(), BTreeSet::new());
    for ((ours, theirs), Listed { field, info }) in
        ours.iter().zip(theirs).zip(list(ty, Rules::STD140, None).0)
    {
        let array_stride = if theirs.len > 1 { ours.array_stride } else { 0 };
        let filled = Entry { len: ours.len.min(theirs.len), array_stride, ..*ours };
        if theirs.len == 0 || filled == *theirs {
            continue;
        }
        let declaration: String = field.split(['[', ']']).step_by(2).collect();
        if seen.insert(declaration) {
            let member = info.name.strip_suffix("[0]").unwrap_or(&info.name);
            let (ours, theirs) = (describe(ours), describe(theirs));
            differences
                .push(format!("field `{field}` is {ours}, but member `{member}` is {theirs}"));
        }
    }
    differences
}
