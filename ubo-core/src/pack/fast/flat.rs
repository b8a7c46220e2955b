//! Writes a long array of flat structs under a table. A struct is *flat* if all its members are
//! scalars, vectors or matrices in its own memory.
//!
//! The plain walk would look up each member's place again for every element. This file turns the
//! loops round: it writes the first member of many elements, then the second, and so on. That looks
//! up each offset once for a batch, and leaves a loop of plain copies.

#![allow(clippy::transmute_ptr_to_ref, reason = "see bytes.rs")]

use ubo_layout::Type;

use crate::pack::walk::cursor::Cursor;

/// With fewer elements, setting up the loops costs more than it saves.
pub(in crate::pack) const MIN_LEN: usize = 8;
/// So many elements stay in the cache from one member to the next.
const BATCH: usize = 64;

/// Writes the scalars of `len` structs, and no padding.
///
/// # Safety
///
/// V1 for `len` structs of the flat type `ty` at `first`. V2 for the cursor's first place, which
/// fits that type, `len` times and `stride` apart.
pub(in crate::pack) unsafe fn store(
    ty: &Type,
    first: *const u8,
    len: usize,
    at: &Cursor<'_>,
    stride: usize,
) {
    let element = &at.places[0];
    for start in (0..len).step_by(BATCH) {
        let count = BATCH.min(len - start);
        let bytes = add!(at.bytes, start * stride + element.offset);
        let structs = add!(first, start * ty.memory.size);
        let size = ty.memory.size;
        for (member, place) in ty.members().iter().zip(element.inner.iter()) {
            let (Some(basic), false) = (member.ty.stored_basic(), place.is_absent()) else {
                continue;
            };

            let (columns, scalars) = place.shape.strides(basic);
            let rows = basic.rows as usize;
            let rust_scalar = basic.scalar.rust_size();
            // A column is one copy if its scalars are side by side in the block too.
            let rows_at_once = if scalars == rust_scalar && !basic.is_bool() { rows } else { 1 };
            for column in 0..basic.columns as usize {
                for row in (0..rows).step_by(rows_at_once) {
                    let from =
                        add!(structs, member.rust_offset + (column * rows + row) * rust_scalar);
                    let to = add!(bytes, place.offset + column * columns + row * scalars);
                    check_end!(at, to, (count - 1) * stride + rows_at_once * basic.scalar.size());

                    let spread = match rows_at_once * rust_scalar {
                        _ if basic.is_bool() => spread::<BOOL>,
                        1 => spread::<1>,
                        2 => spread::<2>,
                        3 => spread::<3>,
                        4 => spread::<4>,
                        6 => spread::<6>,
                        8 => spread::<8>,
                        12 => spread::<12>,
                        16 => spread::<16>,
                        24 => spread::<24>,
                        32 => spread::<32>,
                        _ => unreachable!("a column has one to four scalars"),
                    };
                    // SAFETY: the batch has `count` structs, `size` apart (V1), and `count`
                    // elements, `stride` apart (V2). In each, the scalars that `spread` moves lie
                    // inside the member (Description) and inside its place (Fit).
                    unsafe { spread(from, size, to, stride, count) };
                }
            }
        }
    }
}

/// Stands in for a number of bytes in [`spread`]: the piece is one `bool`, which grows to a word.
const BOOL: usize = 0;

/// Copies a piece of `BYTES` out of each of `count` structs, which are `size` bytes apart in Rust
/// and `stride` in the block.
///
/// # Safety
///
/// V1 and V2 for `count` pieces of `BYTES`, each side at its own step.
unsafe fn spread<const BYTES: usize>(
    mut from: *const u8,
    size: usize,
    mut to: *mut u8,
    stride: usize,
    mut count: usize,
) {
    while count != 0 {
        // SAFETY: `count` is not 0, so `from` is one of the pieces (V1), and `to` has room for it
        // (V2).
        unsafe {
            if const { BYTES == BOOL } {
                put!(u32, to, get!(u8, from) as u32);
            } else {
                put!([u8; BYTES], to, get!([u8; BYTES], from));
            }
        }
        (from, to, count) = (add!(from, size), add!(to, stride), count - 1);
    }
}
