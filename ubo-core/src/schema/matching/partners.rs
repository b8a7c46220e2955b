//! Says which of a block's members is the partner of a field, and whether the types of two partners
//! agree. Finding the differences and rearranging the places both ask here, so they cannot pair a
//! field differently.

use ubo_layout::{ANY_LENGTH, Language};

use crate::schema::{Declared, Record};

/// The index in `theirs` of the member that goes with field `index` of `ours`. That is the member
/// of the same name. But a member with no name goes with the field of its own index, and so does
/// the one member of a bare variable (one whose type is no struct).
pub(super) fn partner(
    ours: &Record,
    index: usize,
    theirs: &Record,
    is_bare: bool,
) -> Option<usize> {
    if theirs.members.get(index).is_some_and(|member| member.is_nameless || is_bare) {
        return Some(index);
    }
    named_partner(ours, index, theirs)
}

/// Like [`partner`], but goes by names alone, so it never gives a nameless member.
pub(super) fn named_partner(ours: &Record, index: usize, theirs: &Record) -> Option<usize> {
    let found = theirs.partner_of(&ours.members[index].name, |name| ours.index_of(name).is_some());
    found.filter(|&found| !theirs.members[found].is_nameless)
}

/// Whether the two types have as many array levels, around the same scalar, vector or matrix, or
/// both around structs. Lengths and the structs' members are not compared. On our side, an array of
/// a matrix's columns stands for that matrix.
pub(super) fn same_kind(ours: &Declared, theirs: &Declared, language: Language) -> bool {
    match (ours, theirs) {
        (Declared::Array(ours, _), Declared::Array(theirs, _)) => same_kind(ours, theirs, language),
        (Declared::Array(column, Some(len)), &Declared::Basic(matrix, _)) => {
            matrix.is_matrix()
                && *len == matrix.columns as usize
                && column.as_basic() == Some(matrix.indexed().0)
        }
        (Declared::Basic(ours, _), Declared::Basic(theirs, _)) => language.matches(*ours, *theirs),
        (Declared::Unknown(ours), Declared::Unknown(theirs)) => ours == theirs,
        (Declared::Struct(_), Declared::Struct(_)) => true,
        _ => false,
    }
}

/// Whether each array level has the same length on both sides. A list with `max = _` has the length
/// `ANY_LENGTH`, and takes whatever length the shader has.
pub(super) fn same_lengths(ours: &Declared, theirs: &Declared) -> bool {
    let mut pairs = ours.lengths().zip(theirs.lengths());
    pairs.all(|(ours, theirs)| ours == theirs || ours == Some(ANY_LENGTH))
}

/// Whether each array level of `ours` is at least as long as that of `theirs`, and has a run-time
/// length only where that has one.
pub(super) fn is_long_enough(ours: &Declared, theirs: &Declared) -> bool {
    let mut pairs = ours.lengths().zip(theirs.lengths());
    pairs.all(|(ours, theirs)| ours.is_some() == theirs.is_some() && ours >= theirs)
}
