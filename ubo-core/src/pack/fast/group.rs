//! Copies a [`Group`] of neighbouring members at once.

use super::wide;
use crate::pack::walk::bytes::store_padded_row;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::pass::Pass;
use crate::pack::walk::slots::{Group, Slot};

/// Visits a member of a group. Returns false, and does nothing, if the member is alone.
///
/// # Safety
///
/// V1 to V3, under constant rules, in a pass that writes or reads.
#[inline(always)]
pub(in crate::pack) unsafe fn visit<P: Pass>(value: *mut u8, at: &Cursor<'_>, slot: &Slot) -> bool {
    let Group::Leader { len, capacity } = slot.group else {
        return matches!(slot.group, Group::Follower);
    };
    let bytes = add!(at.bytes, slot.offset);
    // SAFETY: V3: `value` reaches the group's `len` bytes, and `bytes` the `capacity` of its slots.
    // Verbatim: those `len` bytes are the same on both sides.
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
