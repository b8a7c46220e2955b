//! Cuts a struct's bytes into a slot for each member, while compiling. A slot is the member's own
//! bytes and the padding up to the next member, so writing each slot writes the whole struct. Under
//! std140:
//!
//! ```text
//! float a;  // offset  0, capacity 16
//! vec3  b;  // offset 16, capacity 12
//! float c;  // offset 28, capacity  4
//! ```
//!
//! The invariant Tiling of `pack/mod.rs` rests on this file.

#![forbid(unsafe_code)]

use ubo_layout::{Member, Placer, Rules, Type};

use super::pass::OPTIMISES;

/// Where a value lies from the cursor on, and which member it is.
#[derive(Clone, Copy)]
pub struct Slot {
    /// Under constant rules, where the value starts.
    pub(in crate::pack) offset: usize,
    /// Under constant rules, the bytes that it fills: its own, then zeros up to the next value.
    pub(in crate::pack) capacity: usize,
    /// Under constant rules, whether it is copied along with its neighbours.
    pub(in crate::pack) group: Group,
    /// Which member it is. That also selects its place in a table.
    pub(in crate::pack) index: usize,
    /// The Rust field, for errors. Empty for an element.
    pub(in crate::pack) name: &'static str,
}

/// A member's role in a group: neighbouring members whose bytes are one stretch with no padding,
/// both in Rust and in the block, so that one copy moves them all.
#[derive(Clone, Copy)]
pub(in crate::pack) enum Group {
    /// The member is in no group, and moves itself.
    Alone,
    /// The first member copies the `len` bytes of all. `capacity` is that of all their slots.
    Leader { len: usize, capacity: usize },
    /// The group's leader moves this member, so its own visit does nothing.
    Follower,
}

impl Slot {
    /// A slot of `capacity` bytes, right where the cursor is. Under a table it selects the cursor's
    /// first place.
    #[inline(always)]
    pub(in crate::pack) const fn here(capacity: usize) -> Slot {
        Slot { offset: 0, capacity, group: Group::Alone, index: 0, name: "" }
    }
}

/// Where the slot of the last member of the struct `ty` ends, once `placer` has placed them all.
/// That lies within the struct's size, both as a member and as a block.
pub(in crate::pack) const fn tiled_size(ty: &Type, placer: Placer) -> usize {
    let (as_member, as_block) = (placer.finish().size, placer.block_size(ty));
    if as_member < as_block { as_member } else { as_block }
}

/// The slots of the `N` members of the struct `ty`. They leave no gap between the first member's
/// offset and the struct's `tiled_size`. The derive's code calls this in a constant.
pub const fn member_slots<const N: usize>(ty: &Type, rules: Rules) -> [Slot; N] {
    let members = ty.members();
    assert!(members.len() == N);

    let mut slots = [Slot::here(0); N];
    let mut placer = rules.placer();
    let mut index = 0;
    while index < N {
        let member = &members[index];
        assert!(index + 1 == N || !member.ty.is_tail(), "a run-time array comes last");
        let offset = placer.next(member);
        slots[index] = Slot { offset, index, name: member.rust_name, ..slots[index] };
        index += 1;
    }

    // Each slot reaches to the start of the next, so the capacities are found from the back.
    let mut next = tiled_size(ty, placer);
    while index > 0 {
        index -= 1;
        slots[index].capacity = next - slots[index].offset;
        next = slots[index].offset;
    }

    if OPTIMISES {
        mark_groups(&mut slots, members, rules);
    }
    slots
}

/// Makes a group of each stretch of scalars, vectors and matrices whose Rust bytes, taken together,
/// are their packed bytes. Such stretches are common: the compiler reorders a struct's fields by
/// size, but keeps the order of those that are alike.
const fn mark_groups(slots: &mut [Slot], members: &[Member], rules: Rules) {
    const fn can_join(member: &Member, rules: Rules) -> bool {
        member.ty.stored_basic().is_some() && rules.inside(member).is_verbatim(member.ty, true)
    }

    let mut first = 0;
    while first < slots.len() {
        let mut len = members[first].ty.memory.size;
        let mut next = first + 1;
        // The next member joins if it starts where the group ends, on both sides.
        while next < slots.len()
            && slots[next].offset == slots[first].offset + len
            && members[next].rust_offset == members[first].rust_offset + len
            && can_join(&members[next - 1], rules)
            && can_join(&members[next], rules)
        {
            let capacity = len + slots[next].capacity;
            len += members[next].ty.memory.size;
            slots[first].group = Group::Leader { len, capacity };
            slots[next].group = Group::Follower;
            next += 1;
        }
        first = next;
    }
}
