//! The rule of namesakes: a field and a member of the same name must cover the same scalars.
//!
//! Case and underscores are ignored, so `fog_color` is the namesake of `fogColor`. If several
//! members have a field's name, it may lie on any of them.
//!
//! Nearly every field starts exactly on its namesake, and `MemberCursor` confirms that with no
//! search. For any other field the walk asks `Sides::namesake`, and if that finds none,
//! `away_from_namesake` gives the verdict. An element of an array can have a namesake too, where a
//! driver lists the elements one by one: see `listed_element`.

use ubo_layout::is_number;

use super::host::HostValue;
use super::mistake::{ByteFlaw, ByteMistake};
use super::pairing::Sides;
use super::shader::{NO_NAME, ShaderValue};

/// The verdict on a real field that has some member's name, but lies on no such member in the
/// struct where the walk has looked.
pub(super) const fn away_from_namesake<'a>(
    sides: &Sides<'a>,
    field: &HostValue,
) -> Option<ByteMistake<'a>> {
    let block = &sides.block;
    // The namesake may be further out: a member that only wraps the struct where the walk looked.
    let is_excused = sides.namesake(field, block).is_some()
        // Or the shader lacks this field, and the member of that name has a field of its own.
        || field.allows_inactive()
            && block.first_row(field.start, field.end, NO_NAME).is_none()
            && !sides.lacks_namesake(field.spelling());
    if is_excused { None } else { ByteFlaw::Apart.at(field.start, field) }
}

/// The member under `element` that stands for one element of an array, if there is one in `around`.
/// A driver that has dropped some elements lists the others one by one, and the outline then has
/// them as members whose name is their index.
pub(super) const fn listed_element<'a>(
    around: &ShaderValue<'a>,
    element: &HostValue,
) -> Option<ShaderValue<'a>> {
    let Some(row) = around.first_row(element.start, element.end, NO_NAME) else { return None };
    let mut next = around.inner_at(row.start);
    while let Some(member) = next {
        if is_number(member.node.spelling) {
            return Some(member);
        }
        // Stop at a further array, since its elements belong to what is inside `element`.
        next = if member.is_struct() { member.inner_at(row.start) } else { None };
    }
    None
}

/// Steps through the members of a struct of the shader, as the walk steps through the fields.
pub(super) struct MemberCursor<'a> {
    holder: ShaderValue<'a>,
    /// The number of the first member that has not been passed, and how many there are.
    next: usize,
    len: usize,
}

impl<'a> MemberCursor<'a> {
    /// Starts at the member of `holder` that is at `offset`.
    pub const fn of(holder: &ShaderValue<'a>, offset: usize) -> MemberCursor<'a> {
        let len = if holder.is_struct() { holder.len() } else { 0 };
        MemberCursor { holder: *holder, next: holder.count_up_to(offset).saturating_sub(1), len }
    }

    /// The namesake of `field`, if the two start together, and the field covers that member and no
    /// other. Fields have to be asked about in the order of their offsets.
    pub const fn namesake(&mut self, field: &HostValue) -> Option<ShaderValue<'a>> {
        while self.next < self.len {
            let member = self.holder.inner(self.next);
            if member.start > field.start {
                break;
            }
            if member.start == field.start {
                let is_exact = member.end <= field.end && field.end <= member.limit;
                let spelling = member.node.spelling;
                return if is_exact && spelling != NO_NAME && spelling == field.spelling() {
                    Some(member)
                } else {
                    None
                };
            }
            self.next += 1;
        }
        None
    }
}
