//! Copies a [`Group`] of neighbouring members at once.
//!
//! In `{ vec3 a; float b; vec2 c; }` the three members may be 24 bytes in one stretch, both in Rust
//! and in the block. `walk/slots.rs` finds such stretches while compiling. The visit of the first
//! member then copies all 24 bytes and zeros the padding after them, and the visits of the others
//! do nothing.

use super::{registers, wide};
use crate::pack::walk::bytes::{VEC4_BYTES, WORD_BYTES, store_padded_vec4};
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
    // SAFETY: by V3, `value` reaches the group's `len` bytes, and `bytes` the `capacity` of its
    // slots, which is no less. Those `len` bytes are the same on both sides (Verbatim).
    // `store_padded_vec4` is called only if one to three words are left, and a whole `vec4` fits
    // the capacity.
    unsafe {
        // The bytes of the group that make whole `vec4`s.
        let in_vec4s = len & !(VEC4_BYTES - 1);
        if const { registers::applies::<P>() } && len <= wide::LONGEST_INLINE_COPY {
            registers::copy(bytes, value, len);
        } else if const { P::READS } {
            wide::copy::<P>(bytes, value, len);
        } else if len % WORD_BYTES == 0 && in_vec4s < len && in_vec4s + VEC4_BYTES <= capacity {
            wide::copy::<P>(value, bytes, in_vec4s);
            store_padded_vec4(add!(value, in_vec4s), len - in_vec4s, add!(bytes, in_vec4s));
            zero!(bytes, in_vec4s + VEC4_BYTES, capacity);
        } else {
            wide::copy::<P>(value, bytes, len);
            zero!(bytes, len, capacity);
        }
    }
    true
}
