//! Pads, unpads, reorders and transposes 32-bit words in vector registers. A constant plan says
//! which word of which load goes where, and the optimiser turns those picks into shuffles.

#![allow(clippy::transmute_ptr_to_ref, reason = "see bytes.rs")]

use core::marker::PhantomData;
use core::mem::{MaybeUninit, transmute};

use ubo_layout::Type;

use super::plan::{Pick, Plan};
use crate::pack::walk::bytes::Register;
use crate::pack::walk::pass::{OPTIMISES, Pass};

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
type WideRegister = core::arch::x86_64::__m256i;
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
type WideRegister = [u8; 32];

/// Moves one matrix or struct, or with `IN_ARRAY`, a few elements of an array.
pub(in crate::pack) struct Shuffle<D, P, const IN_ARRAY: bool>(PhantomData<(D, P)>);

/// Stands for a type that is packed.
///
/// # Safety
///
/// `TYPE` keeps to Description.
pub(in crate::pack) unsafe trait Described {
    const TYPE: &'static Type;
}

impl<D: Described, P: Pass, const IN_ARRAY: bool> Shuffle<D, P, IN_ARRAY> {
    const PLAN: &'static Plan = &match pays::<P>(D::TYPE, IN_ARRAY) {
        true => Plan::new(D::TYPE, P::RULES, P::WRITES, IN_ARRAY),
        false => Plan::NONE,
    };

    /// How many values [`run`](Self::run) moves. It is 0 where a shuffle is impossible or no gain.
    pub const COUNT: usize = Self::PLAN.count;

    /// Writes or reads `COUNT` values, with all their padding.
    ///
    /// # Safety
    ///
    /// `COUNT` is not 0. V1 holds for that many values in a row at `values`. V2 holds for `bytes`,
    /// with a stride for each if `IN_ARRAY`, and otherwise for the value's `plan::packed_size`.
    #[inline(always)]
    pub unsafe fn run(values: *mut u8, bytes: *mut u8) {
        let (from, to) = if const { P::WRITES } { (values, bytes) } else { (bytes, values) };
        macro_rules! stores {
            ($($high:literal)+) => {$(
                if const { 64 * $high < Self::PLAN.to_words } {
                    stores!($high: 0 1 2 3 4 5 6 7);
                }
            )+};
            ($high:literal: $($low:literal)+) => {$(
                if const { 64 * $high + 8 * $low + 8 <= Self::PLAN.to_words } {
                    store::<8>(from, to, Self::PLAN, 64 * $high + 8 * $low);
                }
            )+};
        }
        // SAFETY: V1 and V2 give each side the words that the plan was made for, and the stores
        // cover exactly its `to_words`. Description: what a read stores is a value.
        unsafe {
            stores!(0 1 2 3 4 5 6 7);
            if const { Self::PLAN.to_words % 8 >= 4 } {
                store::<4>(from, to, Self::PLAN, Self::PLAN.to_words & !7);
            }
            if const { Self::PLAN.to_words % 4 >= 2 } {
                store::<2>(from, to, Self::PLAN, Self::PLAN.to_words & !3);
            }
            if const { Self::PLAN.to_words % 2 == 1 } {
                store::<1>(from, to, Self::PLAN, Self::PLAN.to_words - 1);
            }
        }
    }
}

/// Stores the `N` words from `first` on, at once.
///
/// # Safety
///
/// `from` has the words that `plan` was made for, and `to` has these.
#[inline(always)]
unsafe fn store<const N: usize>(from: *const u8, to: *mut u8, plan: &Plan, first: usize) {
    macro_rules! store {
        ($ty:ty: $($lane:literal)+) => {
            put!($ty, add!(to, 4 * first), transmute([$(word(from, plan, first + $lane)),+]))
        };
    }
    // SAFETY: both sides have their words, and any words are a register.
    #[allow(clippy::missing_transmute_annotations, reason = "the macro names the type")]
    unsafe {
        match N {
            8 => store!(WideRegister: 0 1 2 3 4 5 6 7),
            4 => store!(Register: 0 1 2 3),
            2 => store!(u64: 0 1),
            _ => store!(u32: 0),
        }
    }
}

/// Returns stored word `index`. A number comes by way of a load of a whole vector.
///
/// # Safety
///
/// `from` has the words that `plan` was made for.
#[inline(always)]
unsafe fn word(from: *const u8, plan: &Plan, index: usize) -> u32 {
    macro_rules! lane {
        ($register:ty, $lanes:literal, $start:ident, $lane:ident) => {{
            let vector = add!(from, 4 * $start as usize).cast::<MaybeUninit<$register>>();
            transmute::<MaybeUninit<$register>, [MaybeUninit<u32>; $lanes]>(vector.read_unaligned())
                [$lane as usize]
                .assume_init()
        }};
    }
    macro_rules! bools {
        ($($word:ident)+) => {
            [$(match $word {
                Some(word) => (get!([u8; 4], add!(from, 4 * word as usize)) != [0; 4]) as u8,
                None => 0,
            }),+]
        };
    }
    // SAFETY: `Plan::check` has proved that each load lies within those words, and that its lane is
    // a word of a number, which by Description is initialised. The rest of a vector may be a
    // value's padding, so it is a `MaybeUninit`.
    unsafe {
        match plan.picks[index] {
            Pick::Zero => 0,
            Pick::Lane { start, lane } if plan.lanes == 8 => lane!(WideRegister, 8, start, lane),
            Pick::Lane { start, lane } => lane!(Register, 4, start, lane),
            Pick::Bool { byte } => get!(u8, add!(from, byte as usize)) as u32,
            Pick::Bools { words: [a, b, c, d] } => u32::from_ne_bytes(bools!(a b c d)),
        }
    }
}

/// Whether a shuffle may beat moving `ty` piece by piece. Without AVX2, only a transposition does.
pub(in crate::pack) const fn pays<P: Pass>(ty: &Type, in_array: bool) -> bool {
    let (is_matrix, is_vector) = match ty.as_basic() {
        Some(basic) => (basic.is_matrix(), !basic.is_matrix()),
        None => (false, false),
    };
    OPTIMISES
        && cfg!(all(target_arch = "x86_64", target_feature = "sse2"))
        && !(P::MEASURES || P::BY_TABLE)
        && if P::IS_WIDE {
            in_array || !is_vector
        } else {
            !in_array && is_matrix && P::RULES.row_major
        }
}
