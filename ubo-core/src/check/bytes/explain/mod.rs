//! Turns the first mistake of a comparison by bytes into a message.
//!
//! A message has two halves: the finding, which says what differs, and the cure, which says what to
//! change. For example, "`tint` is at offset 12 in Rust, but `tint: vec3<f32>` at sky.wgsl:3 is at
//! 16: insert `_pad12: [u8; 4]` before `tint`". A wrong struct can be read in many ways, so this
//! folder guesses at what its author meant. The guesses only shape the message: the verdict is in
//! before they start.
//!
//! This file has the steps, in `difference_and_byte`.
//!
//! - `narrowing` finds the innermost struct that is to blame, and `intent` the member that a field
//!   was meant for.
//! - `edit` searches for the smallest change of fields that makes the struct pass.
//! - `finding` writes the first half of the message. `cure` writes the second, or `packed_cure`
//!   does for a struct that ubo packs. `listing` puts an edit into words, and `declarations`
//!   spells its new fields as Rust.
//! - `explanation` holds the text while it is written.

mod cure;
mod declarations;
mod edit;
mod explanation;
mod finding;
mod intent;
mod listing;
mod narrowing;
mod packed_cure;

use ubo_layout::Text;

use super::mistake::{ByteFlaw, ByteMistake};
use super::pairing::Sides;
use super::shader::{ENDLESS, NO_NAME, smaller};
use super::swap_table::{SwapEntry, SwapTable};
use super::walk::ByteWalk;
use super::{ByteComparison, Difference};
use explanation::{Explanation, say};

impl ByteComparison<'_> {
    /// The first mistake, with the offset of the byte to mark in a table of both layouts. There is
    /// no such byte if only the size is wrong.
    pub(crate) const fn difference_and_byte(
        &self,
        entries: &mut [SwapEntry],
    ) -> Option<(Difference, Option<usize>)> {
        let (sides, whole) = self.subject(self.offset);
        let mut walk = ByteWalk::new(sides, SwapTable::new(entries));
        let Some(first) = whole.first_mistake(&mut walk) else { return None };

        // There is a mistake. Find the innermost struct that has it, and write the message.
        let whole = whole.keeping_tail(&self.outline).keeping_range(&sides);
        let sides = Sides { block: whole.shader, ..sides };
        walk.restart(sides);
        let (subject, mistake) = narrowing::narrow(&mut walk, whole, first);
        let mut explanation =
            Explanation { text: Text::new(), sides, subject, mistake, block: self.block };
        explanation.finding();
        say!(explanation; ": ");
        self.cure(&mut explanation, &mut walk);

        // A struct that ends too early is blamed at its last field.
        let offset = if subject.value.depth > 0 { subject.value.start } else { mistake.offset };
        let last = self.rust.members().len().saturating_sub(1);
        let field = smaller(whole.value.fields().after(offset).index(), last);

        // Choose the byte to mark. It is the wrong one, unless an earlier or a later one shows the
        // cause better.
        let byte = match (first.flaw, explanation.unequal_arrays(), explanation.member_elsewhere())
        {
            (ByteFlaw::WrongSize, ..) => None,
            // The first elements of two unequal arrays may well agree, so mark the second.
            (_, Some((array, member)), _) => match (array.as_array(), member.stride()) {
                (Some((_, _, ours)), Some(theirs)) => Some(array.start + smaller(ours, theirs)),
                _ => Some(mistake.offset),
            },
            // A field that comes too late has left its member's bytes to something else.
            (_, _, Some(member)) => Some(smaller(member.start, mistake.offset)),
            _ => Some(mistake.offset),
        };
        Some((Difference { field, text: explanation.text }, byte))
    }

    /// Writes the second half of the message, by choosing the kind of cure that suits the mistake.
    const fn cure<'b>(&self, explanation: &mut Explanation<'b>, walk: &mut ByteWalk<'b, '_>) {
        let ByteMistake { flaw, value, .. } = explanation.mistake;
        if let Some(packing) = &self.packing {
            return explanation.packed_cure(packing);
        }

        // A struct of push constants may be right as it is, and only lack its `offset`.
        let range = self.likely_range(explanation);
        if let Some(offset @ 1..) = range {
            say!(explanation; "if the struct is pushed at ", #offset);
            match self.offset {
                Some(_) => say!(explanation; ", say `offset = ", #offset, "`"),
                None => say!(explanation; ", add `#[ubo(push_constant, offset = ", #offset, ")]`"),
            }
            // If the shader reads nothing before that offset, no other cure is likely.
            if explanation.sides.block.first_row(0, offset, NO_NAME).is_none() {
                return;
            }
            say!(explanation; ". If not, ");
        }

        match (flaw, walk.swapped_among) {
            (ByteFlaw::Swapped(other), ..) if explanation.can_swap(&value, &other) => {
                explanation.swap(&value, &other);
            }
            (ByteFlaw::Indistinct(other), Some(siblings)) => {
                explanation.renames(&value, &other, &siblings)
            }
            (ByteFlaw::PartlyPushed(member), ..) if member.start < value.start => {
                say!(explanation; "change `offset` or the fields, ");
                say!(explanation; "to push all of that member or none");
            }
            _ if !explanation.subject.value.is_struct() => explanation.other_type(),
            _ => {
                let displaced = match explanation.member_elsewhere() {
                    Some(member) => Some((explanation.mistake.offset, member)),
                    None => None,
                };
                let edit = explanation.subject.edit(walk, explanation.edit_start(), displaced);
                explanation.cure(&edit, self.has_other_shaders);
            }
        }

        if let Some(0) = range {
            say!(explanation; ". If the struct is only the first range of these push constants, ");
            say!(explanation; "add `#[ubo(push_constant, offset = 0)]`");
        }
    }

    /// For a struct of push constants, an offset other than its own at which it seems to be pushed.
    /// That is the offset of its first field's member, or else of the block's first member. It
    /// counts if the struct is right there, or if the struct states no offset and the shader reads
    /// nothing before that one.
    const fn likely_range(&self, explanation: &Explanation) -> Option<usize> {
        let Sides { rust, block, .. } = explanation.sides;
        let (true, Some(field)) = (self.is_push_constant, rust.fields().peek()) else {
            return None;
        };
        let Some(first) = block.first_row(0, ENDLESS, NO_NAME) else { return None };
        let offset = match explanation.sides.member_spelled(block, field.spelling()) {
            Some(member) => member.start,
            None => first.start,
        };
        if matches!(self.offset, Some(own) if own == offset || offset == 0) {
            return None;
        }

        // Push constants are few, and a table that is too short only slows the check down.
        const TABLE_LEN: usize = 64;
        let (sides, range) = self.subject(Some(offset));
        let mut entries = [SwapEntry::EMPTY; TABLE_LEN];
        let is_right =
            range.first_mistake(&mut ByteWalk::new(sides, SwapTable::new(&mut entries))).is_none();
        let block_starts_late = self.offset.is_none() && offset == first.start && offset > 0;
        if is_right || block_starts_late && field.looks_real() { Some(offset) } else { None }
    }
}
