//! Cuts a struct's bytes into a slot for each member.

#![forbid(unsafe_code)]

use ubo_layout::{Member, Placer, Rules, Type};

use super::pass::OPTIMISES;

/// A value's position in its struct or array.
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

/// A member's part in a group: neighbours whose bytes are one stretch, in Rust and in the block.
#[derive(Clone, Copy)]
pub(in crate::pack) enum Group {
    Alone,
    /// The first member copies the `len` bytes of all. `capacity` is that of all their slots.
    Leader {
        len: usize,
        capacity: usize,
    },
    Follower,
}

impl Slot {
    /// `capacity` bytes, right where the cursor is.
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

/// The slots of a struct's `N` members. They tile it, from its first member to its `tiled_size`.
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

/// Marks each stretch of scalars, vectors and matrices that is verbatim as a whole. The compiler
/// reorders a struct's fields by size, but keeps the order of those that are alike.
const fn mark_groups(slots: &mut [Slot], members: &[Member], rules: Rules) {
    const fn can_join(member: &Member, rules: Rules) -> bool {
        member.ty.stored_basic().is_some() && rules.inside(member).is_verbatim(member.ty, true)
    }
    let mut first = 0;
    while first < slots.len() {
        let mut len = members[first].ty.memory.size;
        let mut next = first + 1;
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
