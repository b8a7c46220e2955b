//! The checks that the derive calls for a packed struct with `#[ubo(shader = "...")]`.
//!
//! The derive has already paired the block's own members with fields, by name. Types, nested
//! structs and offsets are only known to the compiler, so the derive emits constants that call the
//! functions here, and each of those fails to compile with a message.
//!
//! Names and types are compared by `by_name`, one field at a time, so that each mistake is an error
//! at its own field. Offsets are compared by `bytes`, for the struct as a whole.

use super::bytes::{ByteComparison, Difference, SwapEntry};
use super::comparison::PackedComparison;

/// Fails with a `message` that the derive wrote, unless a condition `holds` that only the compiler
/// can evaluate.
#[track_caller]
pub const fn require(holds: bool, message: &str) {
    assert!(holds, "{}", message);
}

/// Fails unless a packed struct, which has a block of its own, is also right as an element of an
/// array in the shader. A struct with a `max = _` list has no constant offsets to compare.
#[track_caller]
pub const fn check_element(bytes: &ByteComparison) {
    if bytes.rust.has_open_lists() {
        return;
    }
    if let Some(difference) = bytes.difference(&mut [SwapEntry::EMPTY]) {
        difference.text.fail();
    }
}

impl PackedComparison {
    /// Fails at the first difference in type, name or order inside the struct's field number
    /// `field`.
    #[track_caller]
    pub const fn check(&self, field: usize) {
        if let Some(difference) = self.compare_field(field) {
            difference.fail();
        }
    }

    /// Chooses which of several blocks to hold the struct to. The best is the first whose types
    /// agree and, with `by_offsets`, whose offsets do too. Failing that, it is the first whose
    /// types agree, or else the very first.
    pub const fn pick(
        comparisons: &[&'static PackedComparison],
        by_offsets: bool,
    ) -> &'static PackedComparison {
        let mut rest = comparisons;
        while let [first, others @ ..] = rest {
            if first.types_agree() && !(by_offsets && first.misplaced().is_some()) {
                return first;
            }
            rest = others;
        }
        if by_offsets { PackedComparison::pick(comparisons, false) } else { comparisons[0] }
    }

    /// Whether [`check`](Self::check) would pass for every field.
    const fn types_agree(&self) -> bool {
        let mut index = 0;
        while index < self.partners.len() && self.compare_field(index).is_none() {
            index += 1;
        }
        index == self.partners.len()
    }

    /// The number of the first field that lies somewhere else than its member, or `usize::MAX` if
    /// there is none. It is also `usize::MAX` if some field differs in type or name: that moves the
    /// fields after it, and has an error of its own.
    pub const fn first_misplaced(&self) -> usize {
        match self.misplaced() {
            Some(difference) if self.types_agree() => difference.field,
            _ => usize::MAX,
        }
    }

    /// Fails if any field is somewhere else than its member.
    #[track_caller]
    pub const fn check_offsets(&self) {
        if let Some(difference) = self.misplaced() {
            difference.text.fail();
        }
    }

    /// The first mistake in the struct's constant offsets, if it has such offsets.
    const fn misplaced(&self) -> Option<Difference> {
        if !self.has_offsets() {
            return None;
        }
        // The rule of swaps skips packed structs, so its table can have the least size.
        match self.bytes.difference(&mut [SwapEntry::EMPTY]) {
            None => self.count_past_array(),
            difference => difference,
        }
    }
}
