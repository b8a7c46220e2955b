//! Copies neighbouring members at once, where they are neighbours in Rust's memory too. The compiler
//! reorders a struct's fields by size, but keeps the order of those that are alike.

use super::store::store_padded_row;
use super::{Cursor, Pass, Slot, wide};
use ubo_layout::{Member, Rules};

#[derive(Clone, Copy)]
pub(super) enum Joint {
    Alone,
    /// It moves the `len` bytes that it and its followers have on both sides. `capacity` is that of
    /// all their slots.
    Leader {
        len: usize,
        capacity: usize,
    },
    Follower,
}

/// Marks each stretch of scalars, vectors and matrices that is verbatim as a whole.
pub(super) const fn join(slots: &mut [Slot], members: &[Member], rules: Rules) {
    const fn can_join(member: &Member, rules: Rules) -> bool {
        member.len_of.is_none()
            && member.ty.stored_basic().is_some()
            && rules.inside(member).is_verbatim(member.ty, true)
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
            slots[first].joint = Joint::Leader { len, capacity };
            slots[next].joint = Joint::Follower;
            next += 1;
        }
        first = next;
    }
}

/// Visits a member that is not alone, and says whether it was one.
///
/// # Safety
///
/// As for `__ubo_visit`, for a basic type. `value` was derived from a pointer to its whole struct.
#[inline(always)]
pub(super) unsafe fn visit<P: Pass>(value: *mut u8, at: &Cursor<'_>, slot: &Slot) -> bool {
    let Joint::Leader { len, capacity } = slot.joint else {
        return matches!(slot.joint, Joint::Follower);
    };
    let bytes = add!(at.bytes, slot.offset);
    // SAFETY: Verbatim: `len` bytes are these members on both sides. Tiling: their slots have
    // `capacity` bytes, and the followers leave them alone.
    unsafe {
        let rows = len & !15;
        if const { P::READS } {
            wide::copy::<P>(bytes, value, len);
        } else if len % 4 == 0 && rows < len && rows + 16 <= capacity {
            wide::copy::<P>(value, bytes, rows);
            store_padded_row(add!(value, rows), len - rows, add!(bytes, rows));
            zero!(bytes, rows + 16, capacity);
        } else {
            wide::copy::<P>(value, bytes, len);
            zero!(bytes, len, capacity);
        }
    }
    true
}
