//! Writes a long array of flat structs under a table: the first member of each, then the second, and
//! so on. That looks up each offset once, and leaves a loop of plain copies.

#![allow(clippy::transmute_ptr_to_ref, reason = "see bytes.rs")]

use crate::model::{Place, Type};

/// With fewer elements, setting up the loops costs more than it saves.
pub(super) const MIN_LEN: usize = 8;
/// So many elements stay in the cache from one member to the next.
const BATCH: usize = 64;

/// # Safety
///
/// `first` has `len` structs of the flat type `ty`. `element` was checked for that type, and is valid
/// `len` times from `bytes` on, `stride` apart.
pub(super) unsafe fn store(
    ty: &Type,
    first: *const u8,
    len: usize,
    bytes: *mut u8,
    stride: usize,
    element: &Place,
) {
    for start in (0..len).step_by(BATCH) {
        let count = BATCH.min(len - start);
        let bytes = add!(bytes, start * stride + element.offset);
        let structs = add!(first, start * ty.memory.size);
        let size = ty.memory.size;
        for (member, place) in ty.members().iter().zip(element.inner.iter()) {
            let (Some(basic), false) = (member.ty.stored_basic(), place.is_absent()) else {
                continue;
            };
            let (columns, scalars) = place.shape.strides(basic);
            let rows = basic.rows as usize;
            let rust_scalar = basic.scalar.rust_size();
            let rows_at_once = if scalars == rust_scalar && !basic.is_bool() { rows } else { 1 };
            for column in 0..basic.columns as usize {
                for row in (0..rows).step_by(rows_at_once) {
                    let from =
                        add!(structs, member.rust_offset + (column * rows + row) * rust_scalar);
                    let to = add!(bytes, place.offset + column * columns + row * scalars);
                    let spread = match rows_at_once * rust_scalar {
                        1 => spread::<1>,
                        4 => spread::<4>,
                        8 => spread::<8>,
                        12 => spread::<12>,
                        16 => spread::<16>,
                        24 => spread::<24>,
                        32 => spread::<32>,
                        _ => unreachable!("a column has one to four scalars"),
                    };
                    // SAFETY: these scalars lie inside the member, and inside its checked place.
                    unsafe { spread(from, size, to, stride, count) };
                }
            }
        }
    }
}

/// Copies `BYTES` out of each struct. A single byte is a `bool`, which grows to a word.
///
/// # Safety
///
/// Each side is valid `count` times, at its own step.
unsafe fn spread<const BYTES: usize>(
    mut from: *const u8,
    size: usize,
    mut to: *mut u8,
    stride: usize,
    mut count: usize,
) {
    while count != 0 {
        // SAFETY: the caller's promise.
        unsafe {
            if const { BYTES == 1 } {
                put!(u32, to, get!(u8, from) as u32);
            } else {
                put!([u8; BYTES], to, get!([u8; BYTES], from));
            }
        }
        from = add!(from, size);
        to = add!(to, stride);
        count = count - 1;
    }
}
