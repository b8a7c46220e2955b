//! Compares a struct with a shader by bytes: for `MatchesShader`, and for the members that a module
//! leaves nameless. It is all `const fn`, and the same code runs while compiling and at run time.
//! docs/checking.md has the rules.
//!
//! In come the description of a Rust type, which `host` walks, and the outline of a block, which
//! `shader` walks. Out comes the first difference, in words.
//!
//! - **Finding it.** `subject` starts the `walk` and checks the size. The walk applies the rules in
//!   `rows`, `names` and `swaps`, with the help of `pairing`, `paths` and `swap_table`.
//! - **Explaining it.** `narrowing` finds the struct to blame, `intent` the member that a field was
//!   meant for, and `edit` what to change. `finding`, `cure`, `packed_cure` and `listing` write the
//!   `report`.

mod cure;
mod edit;
mod finding;
mod host;
mod intent;
mod listing;
mod mistake;
mod names;
mod narrowing;
mod packed_cure;
mod pairing;
mod paths;
mod report;
mod rows;
mod shader;
mod subject;
mod swap_table;
mod swaps;
mod walk;

use ubo_layout::{Outline, Rules, Text, Type};

use host::Value;
use mistake::{Flaw, Mistake};
use pairing::Sides;
use report::{Report, say};
use subject::{Size, Subject};
pub use swap_table::SwapSlot;
use swap_table::SwapTable;
use walk::Walk;

/// A struct, and the shader's block or struct that should read its bytes.
#[derive(Clone, Copy)]
pub struct ByteComparison<'a> {
    pub rust: &'static Type,
    /// With `None`, the struct's bytes are its own memory.
    pub packing: Option<Packing<'a>>,
    pub allow_inactive: bool,
    /// Where the range of push constants starts that the struct is, if it is one.
    pub offset: Option<usize>,
    pub outline: Outline<'a>,
    /// As in "`Sky` at sky.wgsl:3".
    pub block: &'a str,
    pub is_push_constant: bool,
    /// Whether the struct names other shaders too.
    pub has_other_shaders: bool,
    /// The least buffer that the API takes.
    pub needed: usize,
    /// The bytes between two of these, if the shader has an array of them.
    pub stride: Option<usize>,
}

/// How ubo packs a struct, and what to advise if that is wrong.
#[derive(Clone, Copy)]
pub struct Packing<'a> {
    pub rules: Rules,
    /// Follows the other cures, as in ", or add `#[ubo(layout = \"wgsl\")]`".
    pub other_layout: &'a str,
    /// Whether the struct is right for a block of its own, and is now compared with an element.
    pub has_own_block: bool,
}

/// A mistake in words.
pub struct Difference {
    /// The index of the struct's field that is to blame.
    pub field: usize,
    pub text: Text,
}

impl<'a> ByteComparison<'a> {
    /// The first mistake. There has to be at least one of `slots`, and more make it quicker.
    pub const fn difference(&self, slots: &mut [SwapSlot]) -> Option<Difference> {
        match self.difference_and_byte(slots) {
            Some((difference, _)) => Some(difference),
            None => None,
        }
    }

    /// Whether there is no mistake. That is much quicker to find out than what to say about one.
    #[cfg(feature = "audit")]
    pub(crate) fn passes(&self, slots: &mut [SwapSlot]) -> bool {
        let (sides, whole) = self.subject(self.offset);
        whole.first_mistake(&mut Walk::new(sides, SwapTable::new(slots))).is_none()
    }

    /// The first mistake, with the offset of the byte that shows it, unless only the size is wrong.
    pub(crate) const fn difference_and_byte(
        &self,
        slots: &mut [SwapSlot],
    ) -> Option<(Difference, Option<usize>)> {
        let (sides, whole) = self.subject(self.offset);
        let mut walk = Walk::new(sides, SwapTable::new(slots));
        let Some(first) = whole.first_mistake(&mut walk) else { return None };

        let whole = whole.keeping_tail(&self.outline).keeping_range(&sides);
        let sides = Sides { block: whole.part, ..sides };
        walk.restart(sides);
        let (subject, mistake) = narrowing::narrow(&mut walk, whole, first);
        let mut report = Report { text: Text::new(), sides, subject, mistake, block: self.block };
        report.finding();
        say!(report; ": ");
        self.cure(&mut report, &mut walk);

        // A struct that ends too early is blamed at its last field.
        let offset = if subject.value.depth > 0 { subject.value.start } else { mistake.offset };
        let last = self.rust.members().len().saturating_sub(1);
        let field = shader::smaller(whole.value.fields().after(offset).index(), last);
        let byte = match (first.flaw, report.unequal_arrays(), report.member_elsewhere()) {
            (Flaw::WrongSize, ..) => None,
            // The first elements of two such arrays may well agree, so this is the second.
            (_, Some((array, member)), _) => match (array.as_array(), member.stride()) {
                (Some((_, _, ours)), Some(theirs)) => {
                    Some(array.start + shader::smaller(ours, theirs))
                }
                _ => Some(mistake.offset),
            },
            // A field that comes too late has left its member's bytes to something else.
            (_, _, Some(member)) => Some(shader::smaller(member.start, mistake.offset)),
            _ => Some(mistake.offset),
        };
        Some((Difference { field, text: report.text }, byte))
    }

    /// The struct, if it were the range of push constants at `offset`.
    const fn subject(&self, offset: Option<usize>) -> (Sides<'_>, Subject<'_>) {
        let rules = if let Some(packing) = self.packing { Some(packing.rules) } else { None };
        let value = Value::root(self.rust, rules, self.allow_inactive);
        let (value, size) = match (offset, self.stride) {
            (Some(offset), _) => (value.moved_to(offset), Size::Range(0)),
            (None, Some(stride)) => (value, Size::Stride(stride)),
            (None, None) => (value, Size::AtLeast(self.needed)),
        };
        let subject = Subject::whole(value, &self.outline, size);
        (Sides { rust: value, block: subject.part, outline: &self.outline }, subject)
    }

    const fn cure<'b>(&self, report: &mut Report<'b>, walk: &mut Walk<'b, '_>) {
        let Mistake { flaw, value, .. } = report.mistake;
        if let Some(packing) = &self.packing {
            return report.packed_cure(packing);
        }
        let range = self.likely_range(report);
        if let Some(offset @ 1..) = range {
            say!(report; "if the struct is pushed at ", #offset);
            match self.offset {
                Some(_) => say!(report; ", say `offset = ", #offset, "`"),
                None => say!(report; ", add `#[ubo(push_constant, offset = ", #offset, ")]`"),
            }
            if report.sides.block.first_row(0, offset, 0).is_none() {
                return;
            }
            say!(report; ". If not, ");
        }
        match (flaw, walk.swapped_among) {
            (Flaw::Swapped(other), ..) if report.can_swap(&value, &other) => {
                report.swap(&value, &other);
            }
            (Flaw::Indistinct(other), Some(siblings)) => report.renames(&value, &other, &siblings),
            (Flaw::PartlyPushed(member), ..) if member.start < value.start => {
                say!(report; "change `offset` or the fields, to push all of that member or none");
            }
            _ if !report.subject.value.is_struct() => report.other_type(),
            _ => {
                let displaced = match report.member_elsewhere() {
                    Some(member) => Some((report.mistake.offset, member)),
                    None => None,
                };
                let edit = report.subject.edit(walk, report.first_doubtful_offset(), displaced);
                report.cure(&edit, self.has_other_shaders);
            }
        }
        if let Some(0) = range {
            say!(report; ". If the struct is only the first range of these push constants, add ");
            say!(report; "`#[ubo(push_constant, offset = 0)]`");
        }
    }

    /// Another offset at which the struct seems to be pushed: where nothing is read before it, or
    /// where the struct is right as a range.
    const fn likely_range(&self, report: &Report) -> Option<usize> {
        let Sides { rust, block, .. } = report.sides;
        let (true, Some(field)) = (self.is_push_constant, rust.fields().peek()) else {
            return None;
        };
        let Some(first) = block.first_row(0, usize::MAX, 0) else { return None };
        let offset = match report.sides.member_spelled(block, field.spelling()) {
            Some(member) => member.start,
            None => first.start,
        };
        if matches!(self.offset, Some(own) if own == offset || offset == 0) {
            return None;
        }
        let (sides, range) = self.subject(Some(offset));
        let mut slots = [SwapSlot::EMPTY; 64];
        let is_right =
            range.first_mistake(&mut Walk::new(sides, SwapTable::new(&mut slots))).is_none();
        if is_right
            || self.offset.is_none() && offset == first.start && offset > 0 && field.looks_real()
        {
            Some(offset)
        } else {
            None
        }
    }

    /// Whether the shader reads any of the bytes from `start` up to `end`.
    #[cfg(feature = "std")]
    pub(crate) const fn reads(&self, start: usize, end: usize) -> bool {
        shader::Part::root(self.outline.nodes).first_row(start, end, 0).is_some()
    }
}
