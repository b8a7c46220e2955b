//! Moves values into and out of a block's bytes. All `unsafe` code outside GL calls is here,
//! behind the safe functions at the end, which check a length once.
//!
//! Games are developed in debug builds, where iterators and most pointer helpers stay calls with
//! checks. Hence the plain loops, `wrapping_add` and direct stores; `if const` is free in any build.
//! Leaves are inlined by force only when optimising, so that a debug build shares one copy of each.

#![allow(unsafe_op_in_unsafe_fn, reason = "each `unsafe fn` here passes on `Pack`'s one contract")]

use core::mem::MaybeUninit;

use crate::block::Struct;
use crate::convert::{Array, AsGlsl, FixedLength, IsArray, Natural, Rejected, StandsFor, Via};
use crate::describe::{Basic, Scalar, Type};
use crate::error::Error;
use crate::plan::{Entry, Filled, Mode, Slot, Std140Mode};
#[cfg(feature = "std")]
use {
    crate::convert::RuntimeArray,
    crate::describe::Kind,
    crate::layout::table::{Part, Table},
    crate::plan::Queried,
    std::vec::Vec,
};

// Macros, because a debug build spills every argument of a function, even of an inlined one.
macro_rules! add {
    ($pointer:expr, $bytes:expr) => {{
        #[cfg(debug_assertions)]
        let sum = ($pointer as usize + $bytes) as _;
        #[cfg(not(debug_assertions))]
        let sum = $pointer.wrapping_byte_add($bytes);
        sum
    }};
}

macro_rules! copy {
    ($bytes:literal, $from:expr, $to:expr) => {
        *($to as *mut [u8; $bytes]) = *($from as *const [u8; $bytes])
    };
}

macro_rules! zero {
    ($bytes:expr, $start:expr, $end:expr) => {
        if $start < $end {
            core::ptr::write_bytes($bytes.wrapping_add($start), 0, $end - $start);
        }
    };
}

/// Stores one column of the type `$leaf`, and zeros up to `$room`.
macro_rules! column {
    ($leaf:ty, $from:expr, $to:expr, $room:expr) => {
        if const { <$leaf>::COLUMN < 16 && !<$leaf>::BASIC.is_bool() && !cfg!(debug_assertions) }
            && $room == 16
        {
            <$leaf>::row($from, $to);
        } else {
            if const { <$leaf>::COLUMN < 16 } && $room == 16 {
                (*($to as *mut Unaligned<u128>)).0 = 0;
            } else {
                zero!($to, <$leaf>::COLUMN, $room);
            }
            match const { if <$leaf>::BASIC.is_bool() { 0 } else { <$leaf>::COLUMN } } {
                0 => <$leaf>::scatter($from, 1, $to, 4, <$leaf>::ROWS),
                4 => copy!(4, $from, $to),
                8 => copy!(8, $from, $to),
                12 => copy!(12, $from, $to),
                16 => copy!(16, $from, $to),
                24 => copy!(24, $from, $to),
                _ => copy!(32, $from, $to),
            }
        }
    };
}

/// Packs a type in the way that `As` selects.
///
/// # Safety
///
/// An implementation touches only the place that `__UBO_TYPE` is given, and the description is
/// true of the Rust value's memory. The default methods need that memory to be the scalars of a
/// basic type, column after column.
///
/// A caller gives a place made for `__UBO_TYPE`. In a fixed mode, `slot.room` bytes at
/// `slot.offset` are valid and hold the value, run-time elements included. In the queried mode,
/// the entries from `slot.entry` on are this type's, and all bytes that they name are valid.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a member of a GLSL block",
    label = "no GLSL type",
    note = "use `f32`, `f64`, `i32`, `u32`, `bool`, a `#[derive(GlslStruct)]` struct, a math type (with its ubo-core feature on), or an array of them",
    note = "or convert it with `AsGlsl` or `#[ubo(via = u32)]`, or leave it out with `#[ubo(skip)]`",
    note = "a `Vec` can only end a `StorageBlock`; a `StorageBlock`, or a block with `offset`, `align` or a block-level `row_major`, is never a member"
)]
pub unsafe trait Pack<As = Natural>: Sized {
    #[doc(hidden)]
    const __UBO_TYPE: &'static Type;

    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn __ubo_write<M: Mode>(value: &Self, at: Cursor, slot: &Slot) {
        write_basic::<Self, As, M>(value, at, slot);
    }

    #[doc(hidden)]
    #[inline]
    unsafe fn __ubo_read<M: Mode>(at: Source, slot: &Slot) -> Result<Self, Rejected> {
        read_basic::<Self, As, M>(at, slot)
    }

    /// The length of the run-time array that this is, or ends with.
    #[doc(hidden)]
    #[inline(always)]
    fn __ubo_tail_len(_value: &Self) -> usize {
        0
    }
}

/// Where a struct or an element starts: its bytes, and in the queried mode its entries.
#[derive(Clone, Copy)]
pub struct Cursor {
    bytes: *mut u8,
    entries: *const Entry,
}

impl Cursor {
    /// Enters the struct in `slot`, and zeroes what its members will not fill.
    ///
    /// # Safety
    ///
    /// As for [`Pack`]; `filled` is from that struct's plan.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn enter<M: Mode>(self, slot: &Slot, filled: Filled) -> Cursor {
        if const { M::QUERIED } {
            return self.at::<M>(slot);
        }
        let bytes: *mut u8 = add!(self.bytes, slot.offset);
        zero!(bytes, 0, filled.start);
        zero!(bytes, filled.end, slot.room);
        Cursor { bytes, entries: self.entries }
    }

    #[inline(always)]
    fn at<M: Mode>(self, slot: &Slot) -> Cursor {
        if const { M::QUERIED } {
            Cursor { bytes: self.bytes, entries: self.entries.wrapping_add(slot.entry) }
        } else {
            Cursor { bytes: self.bytes.wrapping_add(slot.offset), entries: self.entries }
        }
    }

    /// From one element of an array of `T` to the next.
    #[inline(always)]
    unsafe fn step<T: Pack<As>, As, M: Mode>(&mut self) {
        if const { !M::QUERIED } {
            self.bytes = self.bytes.wrapping_add(const { M::RULES.stride(T::__UBO_TYPE) });
        } else if const { T::__UBO_TYPE.as_basic().is_some() } {
            self.bytes = self.bytes.wrapping_add((*self.entries).array_stride as usize);
        } else {
            self.entries = self.entries.wrapping_add(const { T::__UBO_TYPE.entries() });
        }
    }

    /// How many of an array's `len` elements have a place.
    #[inline(always)]
    unsafe fn active<T: Pack<As>, As, M: Mode>(self, len: usize) -> usize {
        if const { M::QUERIED && T::__UBO_TYPE.as_basic().is_some() } {
            len.min((*self.entries).len as usize)
        } else {
            len
        }
    }
}

/// A [`Cursor`] that is only read through.
#[derive(Clone, Copy)]
pub struct Source {
    cursor: Cursor,
    tail_len: usize,
}

impl Source {
    /// Enters the struct or array in `slot`.
    #[inline]
    pub fn enter<M: Mode>(self, slot: &Slot) -> Source {
        Source { cursor: self.cursor.at::<M>(slot), ..self }
    }
}

/// Implements [`Pack`] for types whose memory is exactly the scalars of a GLSL vector or matrix,
/// column after column. The caller vouches for that; the size is checked.
macro_rules! unsafe_stored_as {
    ($origin:ident: $($ty:ty => $scalar:ident $columns:literal x $rows:literal),+ $(,)?) => {$(
        // SAFETY: the macro's caller vouches for the memory.
        #[diagnostic::do_not_recommend]
        unsafe impl $crate::pack::Pack for $ty {
            const __UBO_TYPE: &'static $crate::describe::Type = {
                use $crate::describe::{Origin, Scalar, Type};
                const TYPE: Type = Type::basic(Scalar::$scalar, $columns, $rows, Origin::$origin);
                assert!(TYPE.rust_size == size_of::<$ty>());
                &TYPE
            };
        }
    )+};
}
#[allow(unused_imports, reason = "only the math features use it")]
pub(crate) use unsafe_stored_as;

// SAFETY: each is one scalar.
unsafe_stored_as!(Primitive: f32 => Float 1 x 1, f64 => Double 1 x 1, i32 => Int 1 x 1);
unsafe_stored_as!(Primitive: u32 => Uint 1 x 1, bool => Bool 1 x 1);

// SAFETY: the description is a basic type only for arrays of scalars, and arrays of those.
#[diagnostic::do_not_recommend]
unsafe impl<T: Pack, const N: usize> Pack for [T; N] {
    const __UBO_TYPE: &'static Type = &Type::rust_array(T::__UBO_TYPE, N);

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn __ubo_write<M: Mode>(value: &Self, at: Cursor, slot: &Slot) {
        if const { <Self as Pack>::__UBO_TYPE.as_basic().is_some() } {
            write_basic::<Self, Natural, M>(value, at, slot);
        } else {
            write_elements::<T, Natural, M>(&raw const *value as *const T, N, at, slot);
        }
    }

    #[inline]
    unsafe fn __ubo_read<M: Mode>(at: Source, slot: &Slot) -> Result<Self, Rejected> {
        if const { <Self as Pack>::__UBO_TYPE.as_basic().is_some() } {
            read_basic::<Self, Natural, M>(at, slot)
        } else {
            read_array::<Self, T, Natural, M>(at, slot, N)
        }
    }
}

type Element<A> = <() as IsArray<A>>::Element;

// SAFETY: `IsArray` holds for `[Element; LEN]` alone.
unsafe impl<A, As: FixedLength> Pack<Array<As>> for A
where
    (): IsArray<A, Element: Pack<As>>,
{
    const __UBO_TYPE: &'static Type = &Type::array(Element::<A>::__UBO_TYPE, <()>::LEN);

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn __ubo_write<M: Mode>(value: &Self, at: Cursor, slot: &Slot) {
        write_elements::<_, As, M>(&raw const *value as *const Element<A>, <()>::LEN, at, slot);
    }

    #[inline]
    unsafe fn __ubo_read<M: Mode>(at: Source, slot: &Slot) -> Result<Self, Rejected> {
        read_array::<A, Element<A>, As, M>(at, slot, <()>::LEN)
    }
}

// SAFETY: the length is reported, so callers make room. No table has a place for it.
#[cfg(feature = "std")]
#[diagnostic::do_not_recommend]
unsafe impl<T: Pack<As>, As: FixedLength> Pack<RuntimeArray<As>> for Vec<T> {
    const __UBO_TYPE: &'static Type = &Type::converted(Kind::Array(T::__UBO_TYPE, None));

    #[inline]
    unsafe fn __ubo_write<M: Mode>(value: &Self, at: Cursor, slot: &Slot) {
        if const { !M::QUERIED } {
            write_elements::<T, As, M>(value.as_ptr(), value.len(), at, slot);
        }
    }

    unsafe fn __ubo_read<M: Mode>(at: Source, slot: &Slot) -> Result<Self, Rejected> {
        let mut values = Vec::with_capacity(at.tail_len);
        read_elements::<T, As, M>(at, slot, at.tail_len, |value| values.push(value))?;
        Ok(values)
    }

    #[inline]
    fn __ubo_tail_len(value: &Self) -> usize {
        value.len()
    }
}

// SAFETY: `Repr` does the work, and the description claims nothing of `T`'s memory.
#[diagnostic::do_not_recommend]
unsafe impl<T: AsGlsl> Pack for T {
    const __UBO_TYPE: &'static Type = &Type::converted(<T::Repr as Pack>::__UBO_TYPE.kind);

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn __ubo_write<M: Mode>(value: &Self, at: Cursor, slot: &Slot) {
        <T::Repr as Pack>::__ubo_write::<M>(&value.to_glsl(), at, slot);
    }

    #[inline]
    unsafe fn __ubo_read<M: Mode>(at: Source, slot: &Slot) -> Result<Self, Rejected> {
        T::from_glsl(<T::Repr as Pack>::__ubo_read::<M>(at, slot)?).ok_or(Rejected::new::<T>(slot))
    }
}

// SAFETY: as for `AsGlsl`.
unsafe impl<T, R: StandsFor<T> + Pack<As>, As: FixedLength> Pack<Via<R, As>> for T {
    const __UBO_TYPE: &'static Type = &Type::converted(R::__UBO_TYPE.kind);

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn __ubo_write<M: Mode>(value: &Self, at: Cursor, slot: &Slot) {
        R::__ubo_write::<M>(&R::from_field(value), at, slot);
    }

    #[inline]
    unsafe fn __ubo_read<M: Mode>(at: Source, slot: &Slot) -> Result<Self, Rejected> {
        R::__ubo_read::<M>(at, slot)?.into_field().ok_or(Rejected::new::<T>(slot))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn write_elements<T: Pack<As>, As, M: Mode>(
    first: *const T,
    len: usize,
    at: Cursor,
    slot: &Slot,
) {
    let stride = const { M::RULES.stride(T::__UBO_TYPE) };
    let mut at = at.at::<M>(slot);
    if const { !M::QUERIED } {
        zero!(at.bytes, len * stride, slot.room);
    }
    if const { !M::QUERIED && M::RULES.is_verbatim(&Type::array(T::__UBO_TYPE, 1)) } {
        return core::ptr::copy_nonoverlapping(first as *const u8, at.bytes, len * stride);
    }
    if const { !M::QUERIED && T::__UBO_TYPE.is_stored_vector() } {
        return Leaf::<T, As>::columns::<M>(first as *const u8, at.bytes, len);
    }
    let (mut from, mut left) = (first, at.active::<T, As, M>(len));
    while left != 0 {
        T::__ubo_write::<M>(&*from, at, const { &Slot::here(M::RULES.stride(T::__UBO_TYPE)) });
        at.step::<T, As, M>();
        from = from.wrapping_add(1);
        left -= 1;
    }
}

/// The numbers of a basic type, as constants.
struct Leaf<T, As>(T, As);

impl<T: Pack<As>, As> Leaf<T, As> {
    const BASIC: Basic = match T::__UBO_TYPE.as_basic() {
        Some(basic) => basic,
        None => Entry::INACTIVE.basic,
    };
    const COLUMNS: usize = Self::BASIC.columns as usize;
    const ROWS: usize = Self::BASIC.rows as usize;
    const SCALAR: usize = Self::BASIC.scalar.size();
    const RUST_SCALAR: usize = Self::BASIC.rust_scalar_size();
    const COLUMN: usize = Self::BASIC.column_size();

    /// Stores `count` scalars, one by one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn scatter(from: *const u8, from_step: usize, to: *mut u8, step: usize, count: usize) {
        let mut index = 0;
        while index < count {
            let (from, to) = (from.wrapping_add(index * from_step), to.wrapping_add(index * step));
            match const { Self::BASIC.scalar } {
                Scalar::Bool => *(to as *mut [u8; 4]) = (*from as u32).to_ne_bytes(),
                Scalar::Double => copy!(8, from, to),
                _ => copy!(4, from, to),
            }
            index += 1;
        }
    }

    /// Builds a padded row in a register, and stores it once. Unoptimised, this would be the slow way.
    #[inline(always)]
    unsafe fn row(from: *const u8, to: *mut u8) {
        let word =
            |index| if 4 * index < Self::COLUMN { *(from as *const u32).add(index) } else { 0 };
        let row = core::mem::transmute::<[u32; 4], Row>([word(0), word(1), word(2), 0]);
        (*(to as *mut Unaligned<Row>)).0 = row;
    }

    /// Stores a matrix's columns under fixed rules, or an array's vectors, which are spaced alike.
    #[inline(always)]
    unsafe fn columns<M: Mode>(mut from: *const u8, mut to: *mut u8, mut count: usize) {
        while count != 0 {
            let (source, target) = (from, to);
            from = add!(from, const { Self::ROWS * Self::RUST_SCALAR });
            to = add!(to, const { M::RULES.column_stride(Self::BASIC) });
            count -= 1;
            column!(Self, source, target, const { M::RULES.column_stride(Self::BASIC) });
        }
    }

    /// Stores a row-major matrix under fixed rules, with the padding after each row.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn rows(from: *const u8, to: *mut u8, stride: usize) {
        for row in 0..Self::ROWS {
            let to = to.add(row * stride);
            Self::scatter(
                from.add(row * Self::SCALAR),
                Self::COLUMN,
                to,
                Self::SCALAR,
                Self::COLUMNS,
            );
            zero!(to, Self::COLUMNS * Self::SCALAR, stride);
        }
    }

    /// Stores the value where a table says, with no padding.
    #[inline(always)]
    unsafe fn at_entry(from: *const u8, block: *mut u8, entry: Entry) {
        let (to, step) = (block.wrapping_add(entry.offset as usize), entry.scalar_stride as usize);
        let column = |index: usize| {
            (
                from.wrapping_add(index * Self::COLUMN),
                to.wrapping_add(index * entry.column_stride as usize),
            )
        };
        if step == Self::SCALAR {
            for (from, to) in (0..Self::COLUMNS).map(column) {
                column!(Self, from, to, Self::COLUMN);
            }
        } else if step != 0 {
            for (from, to) in (0..Self::COLUMNS).map(column) {
                Self::scatter(from, Self::RUST_SCALAR, to, step, Self::ROWS);
            }
        }
    }
}

/// Naming a vector register keeps the optimiser from splitting a row into three stores.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
type Row = core::arch::x86_64::__m128i;
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
type Row = [u8; 16];

#[repr(C, packed)]
struct Unaligned<T>(T);

#[repr(C, packed)]
struct PaddedVec3([u8; 12], u32);

#[inline(always)]
unsafe fn write_basic<T: Pack<As>, As, M: Mode>(value: &T, at: Cursor, slot: &Slot) {
    let from = value as *const T as *const u8;
    if const { M::QUERIED } {
        return Leaf::<T, As>::at_entry(from, at.bytes, *at.entries.wrapping_add(slot.entry));
    }
    let to: *mut u8 = add!(at.bytes, slot.offset);
    if const { Leaf::<T, As>::COLUMNS == 1 } {
        return column!(Leaf<T, As>, from, to, slot.room);
    } else if const { M::RULES.is_verbatim(T::__UBO_TYPE) && size_of::<T>() == 64 } {
        // In halves, which a debug build copies without a call.
        let (from, to) = (&*(from as *const [[u8; 32]; 2]), to as *mut [[u8; 32]; 2]);
        (*to)[0] = from[0];
        (*to)[1] = from[1];
    } else if const { M::RULES.row_major } {
        Leaf::<T, As>::rows(from, to, const { M::RULES.matrix_stride(Leaf::<T, As>::BASIC) });
    } else if const {
        cfg!(debug_assertions) && Leaf::<T, As>::COLUMNS == 3 && Leaf::<T, As>::COLUMN == 12
    } {
        // A `mat3`, whose loop a debug build would not unroll.
        let (from, to) = (&*(from as *const [[u8; 12]; 3]), to as *mut [PaddedVec3; 3]);
        ((*to)[0].0, (*to)[1].0, (*to)[2].0) = (from[0], from[1], from[2]);
        ((*to)[0].1, (*to)[1].1, (*to)[2].1) = (0, 0, 0);
    } else {
        Leaf::<T, As>::columns::<M>(from, to, Leaf::<T, As>::COLUMNS);
    }
    zero!(to, const { M::RULES.basic(Leaf::<T, As>::BASIC).size }, slot.room);
}

#[inline]
unsafe fn read_basic<T: Pack<As>, As, M: Mode>(at: Source, slot: &Slot) -> Result<T, Rejected> {
    let (at, basic) = (at.cursor.at::<M>(slot), Leaf::<T, As>::BASIC);
    let entry = match M::QUERIED {
        true => *at.entries,
        false => const { Entry::fixed(Leaf::<T, As>::BASIC, M::RULES) },
    };
    // Zeros are valid for every scalar, and are what an inactive member reads as.
    let mut value = MaybeUninit::<T>::zeroed();
    let mut to = value.as_mut_ptr() as *mut u8;
    for column in 0..if entry.len == 0 { 0 } else { basic.columns as u32 } {
        for row in 0..basic.rows as u32 {
            let offset = entry.offset + column * entry.column_stride + row * entry.scalar_stride;
            let from = at.bytes.wrapping_add(offset as usize);
            match basic.scalar {
                Scalar::Bool => *to = u8::from(*(from as *const [u8; 4]) != [0; 4]),
                Scalar::Double => copy!(8, from, to),
                _ => copy!(4, from, to),
            }
            to = to.wrapping_add(Leaf::<T, As>::RUST_SCALAR);
        }
    }
    Ok(value.assume_init())
}

#[inline]
unsafe fn read_elements<T: Pack<As>, As, M: Mode>(
    at: Source,
    slot: &Slot,
    len: usize,
    mut push: impl FnMut(T),
) -> Result<(), Rejected> {
    let mut at = at.enter::<M>(slot);
    let active = at.cursor.active::<T, As, M>(len);
    for index in 0..len {
        if index == active {
            at.cursor.entries = const { &Entry::INACTIVE };
        }
        push(T::__ubo_read::<M>(at, &Slot { name: slot.name, ..Slot::here(0) })?);
        at.cursor.step::<T, As, M>();
    }
    Ok(())
}

/// Fills `A`, which is `[T; len]`, in place: `array::from_fn` keeps many copies of it on a debug build's stack.
#[inline]
unsafe fn read_array<A, T: Pack<As>, As, M: Mode>(
    at: Source,
    slot: &Slot,
    len: usize,
) -> Result<A, Rejected> {
    let mut array = MaybeUninit::<A>::uninit();
    let (first, mut filled) = (array.as_mut_ptr() as *mut T, 0);
    let outcome = read_elements::<T, As, M>(at, slot, len, |value| {
        first.add(filled).write(value);
        filled += 1;
    });
    if let Err(rejected) = outcome {
        core::ptr::slice_from_raw_parts_mut(first, filled).drop_in_place();
        return Err(rejected);
    }
    Ok(array.assume_init())
}

/// A byte that may be overwritten: `u8`, or the `MaybeUninit<u8>` of a mapping.
pub(crate) trait Byte {}
impl Byte for u8 {}
impl Byte for MaybeUninit<u8> {}

/// The bytes that `value` takes under the fixed mode `M`: as a block, if it is a struct.
#[inline(always)]
pub(crate) fn fixed_size<T: Pack<As>, As, M: Mode>(value: &T) -> usize {
    let size = const { M::RULES.block_size(T::__UBO_TYPE) };
    if const { M::RULES.tail_stride(T::__UBO_TYPE).is_none() } {
        return size;
    }
    let stride = const { M::RULES.tail_stride(T::__UBO_TYPE) }.unwrap_or(0);
    T::__ubo_tail_len(value).saturating_mul(stride).saturating_add(size)
}

/// Writes every one of the first [`fixed_size`] bytes of `out`.
#[inline(always)]
pub(crate) fn write_fixed<T: Pack<As>, As, M: Mode>(
    value: &T,
    out: &mut [impl Byte],
) -> Result<(), Error> {
    const { assert!(!M::QUERIED) };
    let needed = fixed_size::<T, As, M>(value);
    if out.len() < needed {
        return Err(Error::short_slice(T::__UBO_TYPE, needed, out.len()));
    }
    let at = Cursor { bytes: out.as_mut_ptr() as *mut u8, entries: core::ptr::null() };
    // SAFETY: the slot's bytes and the run-time elements after them are the `needed` just checked.
    unsafe {
        T::__ubo_write::<M>(value, at, const { &Slot::here(M::RULES.block_size(T::__UBO_TYPE)) })
    };
    Ok(())
}

/// As [`write_fixed`] for a block with no run-time array, but on to the next multiple of 16.
#[cfg(feature = "std")]
#[inline(always)]
pub(crate) fn write_padded<T: Pack<As>, As, M: Mode>(
    value: &T,
    out: &mut [impl Byte],
) -> Result<(), Error> {
    const { assert!(!M::QUERIED && M::RULES.tail_stride(T::__UBO_TYPE).is_none()) };
    let slot =
        const { &Slot::here(crate::rules::round_up(M::RULES.block_size(T::__UBO_TYPE), 16)) };
    if out.len() < slot.room {
        return Err(Error::short_slice(T::__UBO_TYPE, slot.room, out.len()));
    }
    let at = Cursor { bytes: out.as_mut_ptr() as *mut u8, entries: core::ptr::null() };
    // SAFETY: the slot holds the block, and its bytes were just checked.
    unsafe { T::__ubo_write::<M>(value, at, slot) };
    Ok(())
}

/// The std140 bytes of `value`, as an array of exactly their size.
#[inline(always)]
pub fn to_std140<T: Struct, const N: usize>(value: &T) -> [u8; N] {
    const {
        let () = T::__UBO_STD140_FITS;
        assert!(Std140Mode::RULES.block_size(T::__UBO_TYPE) == N);
        assert!(Std140Mode::RULES.tail_stride(T::__UBO_TYPE).is_none());
    }
    let mut bytes = MaybeUninit::<[u8; N]>::uninit();
    let at = Cursor { bytes: bytes.as_mut_ptr() as *mut u8, entries: core::ptr::null() };
    // SAFETY: the block takes `N` bytes, and a fixed mode writes every one of them.
    unsafe {
        T::__ubo_write::<Std140Mode>(value, at, const { &Slot::here(N) });
        bytes.assume_init()
    }
}

/// Reads a block under the fixed mode `M`. A run-time array takes as many elements as fit.
#[inline]
pub(crate) fn read_fixed<T: Pack<As>, As, M: Mode>(bytes: &[u8]) -> Result<T, Error> {
    const { assert!(!M::QUERIED) };
    let needed = const { M::RULES.block_size(T::__UBO_TYPE) };
    let Some(rest) = bytes.len().checked_sub(needed) else {
        return Err(Error::short_slice(T::__UBO_TYPE, needed, bytes.len()));
    };
    let tail_len = const { M::RULES.tail_stride(T::__UBO_TYPE) }.map_or(0, |stride| rest / stride);
    let cursor = Cursor { bytes: bytes.as_ptr().cast_mut(), entries: core::ptr::null() };
    // SAFETY: the block and `tail_len` elements lie inside `bytes`, and reading writes nothing.
    unsafe { T::__ubo_read::<M>(Source { cursor, tail_len }, &Slot::here(needed)) }
        .map_err(Error::rejected)
}

/// Writes `value` at the places that `part` names, and nowhere else.
#[cfg(feature = "std")]
#[inline]
pub(crate) fn write_part<T: Pack<As>, As>(value: &T, part: &Part<'_>, out: &mut [u8]) {
    let entries = part.entries();
    assert!(part.block_size() <= out.len() && entries.len() == const { T::__UBO_TYPE.entries() });
    let at = Cursor { bytes: out.as_mut_ptr(), entries: entries.as_ptr() };
    // SAFETY: a `Part` has the entries of the type that its `Field` was made for, which stores this
    // function for that type alone. They name bytes inside `block_size` only.
    unsafe { T::__ubo_write::<Queried>(value, at, &Slot::here(0)) }
}

/// Writes every one of the first `table.size()` bytes of `out`.
#[cfg(feature = "std")]
#[inline(never)]
pub(crate) fn write_queried<T: Pack<As>, As>(
    value: &T,
    table: &Table<T>,
    out: &mut [impl Byte],
) -> Result<(), Error> {
    if out.len() < table.size() {
        return Err(Error::short_slice(T::__UBO_TYPE, table.size(), out.len()));
    }
    let at = Cursor { bytes: out.as_mut_ptr() as *mut u8, entries: table.entries().as_ptr() };
    // SAFETY: a `Table<T>` has `T`'s entries, and was checked to name bytes inside its size only.
    unsafe {
        zero!(at.bytes, 0, table.size());
        T::__ubo_write::<Queried>(value, at, &Slot::here(0));
    }
    Ok(())
}

/// Reads a block at the places that `table` names.
#[cfg(feature = "std")]
pub(crate) fn read_queried<T: Pack<As>, As>(table: &Table<T>, bytes: &[u8]) -> Result<T, Error> {
    if bytes.len() < table.size() {
        return Err(Error::short_slice(T::__UBO_TYPE, table.size(), bytes.len()));
    }
    let cursor = Cursor { bytes: bytes.as_ptr().cast_mut(), entries: table.entries().as_ptr() };
    // SAFETY: as in `write_queried`, and reading writes nothing.
    unsafe { T::__ubo_read::<Queried>(Source { cursor, tail_len: 0 }, &Slot::here(0)) }
        .map_err(Error::rejected)
}
