//! Moves a small value, or a few elements of an array, through vector registers. On the way it adds
//! or removes padding, reorders fields, and transposes row-major matrices.
//!
//! A constant [`Plan`] says which lane of which load gives each stored word. The code here spells
//! that out word by word, with no intrinsic, and the optimiser turns the picks into a few shuffle
//! instructions. That is why a debug build never takes this path.

#![allow(clippy::transmute_ptr_to_ref, reason = "see bytes.rs")]

use core::marker::PhantomData;
use core::mem::{MaybeUninit, transmute};

use ubo_layout::Type;

use super::plan::{MAX_WORDS, NARROW_LANES, Pick, Plan, WIDE_LANES};
use crate::pack::walk::bytes::{Register, WORD_BYTES};
use crate::pack::walk::pass::{OPTIMISES, Pass};

/// A vector register of `WIDE_LANES` words.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
type WideRegister = core::arch::x86_64::__m256i;
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
type WideRegister = [u8; WIDE_LANES * WORD_BYTES];

/// [`Shuffle::apply`] spells out its whole stores in rounds, so that one test skips each round that
/// a plan does not need. It lists this many rounds, and this many stores in each.
const ROUNDS: usize = 8;
/// The words that one round stores.
const ROUND_WORDS: usize = ROUNDS * WIDE_LANES;
const _: () = assert!(ROUNDS * ROUND_WORDS == MAX_WORDS, "the rounds must cover any plan");

/// Moves one matrix or struct of the type `D` in the pass `P`, or with `IN_ARRAY`, a few elements
/// of an array. It is never built.
pub(in crate::pack) struct Shuffle<D, P, const IN_ARRAY: bool>(PhantomData<(D, P)>);

/// Carries a description. It stands in for `Pack`, whose file imports this one.
///
/// # Safety
///
/// `TYPE` is true of the memory of the type that `Self` stands for (Description).
pub(in crate::pack) unsafe trait Described {
    const TYPE: &'static Type;
}

impl<D: Described, P: Pass, const IN_ARRAY: bool> Shuffle<D, P, IN_ARRAY> {
    const PLAN: &'static Plan = &match pays::<P>(D::TYPE, IN_ARRAY) {
        true => Plan::new(D::TYPE, P::RULES, P::WRITES, IN_ARRAY),
        false => Plan::NONE,
    };

    /// How many values [`apply`](Self::apply) moves. It is 0 where a shuffle is impossible, or no
    /// gain.
    pub const COUNT: usize = Self::PLAN.count;

    /// Writes or reads `COUNT` values, with all their padding.
    ///
    /// # Safety
    ///
    /// `COUNT` is not 0. V1 holds for that many values, side by side at `values`. V2 holds for
    /// `bytes`, with a stride for each value if `IN_ARRAY`, and otherwise for the value's
    /// `plan::packed_size`.
    #[inline(always)]
    pub unsafe fn apply(values: *mut u8, bytes: *mut u8) {
        let (from, to) = if const { P::WRITES } { (values, bytes) } else { (bytes, values) };

        macro_rules! stores {
            ($($round:literal)+) => {$(
                if const { ROUND_WORDS * $round < Self::PLAN.to_words } {
                    stores!($round: 0 1 2 3 4 5 6 7);
                }
            )+};
            ($round:literal: $($nth:literal)+) => {$(
                if const { ROUND_WORDS * $round + WIDE_LANES * ($nth + 1) <= Self::PLAN.to_words } {
                    let first = ROUND_WORDS * $round + WIDE_LANES * $nth;
                    store::<WIDE_LANES>(from, to, Self::PLAN, first);
                }
            )+};
        }
        // The words after the last whole store go in stores of halving size. Each size is one bit
        // of `to_words`, and its store starts where the higher bits end.
        macro_rules! rest {
            ($($words:literal)+) => {$(
                if const { Self::PLAN.to_words & $words != 0 } {
                    store::<$words>(from, to, Self::PLAN, Self::PLAN.to_words & !(2 * $words - 1));
                }
            )+};
        }
        // SAFETY: the values (V1) and the bytes (V2) have the words that the plan was made for, and
        // the stores cover exactly its `to_words`. A read stores each number and each `bool` at its
        // offset in plain data (Description), so the result is a value.
        unsafe {
            stores!(0 1 2 3 4 5 6 7);
            rest!(4 2 1);
        }
    }
}

/// Stores the `N` words from word `first` on, at once. `N` is 8, 4, 2 or 1.
///
/// # Safety
///
/// `from` has the words that `plan` was made for, and those `N` words of `to` are writable.
#[inline(always)]
unsafe fn store<const N: usize>(from: *const u8, to: *mut u8, plan: &Plan, first: usize) {
    macro_rules! store {
        ($ty:ty: $($lane:literal)+) => {
            put!(
                $ty,
                add!(to, WORD_BYTES * first),
                transmute([$(word(from, plan, first + $lane)),+])
            )
        };
    }
    // SAFETY: the caller vouches for `from`, as `word` needs. Each arm stores a type of `N` words,
    // for which `to` has room, and any words are a valid value of it.
    #[allow(clippy::missing_transmute_annotations, reason = "the macro names the type")]
    unsafe {
        match N {
            WIDE_LANES => store!(WideRegister: 0 1 2 3 4 5 6 7),
            NARROW_LANES => store!(Register: 0 1 2 3),
            2 => store!(u64: 0 1),
            _ => store!(u32: 0),
        }
    }
}

/// Gives the word that is stored at `index`. A number is taken from a load of a whole vector, which
/// the optimiser shares among all the words that it supplies.
///
/// # Safety
///
/// `from` has the words that `plan` was made for.
#[inline(always)]
unsafe fn word(from: *const u8, plan: &Plan, index: usize) -> u32 {
    macro_rules! lane {
        ($register:ty, $lanes:ident, $start:ident, $lane:ident) => {{
            let vector = add!(from, WORD_BYTES * $start as usize).cast::<MaybeUninit<$register>>();
            transmute::<MaybeUninit<$register>, [MaybeUninit<u32>; $lanes]>(vector.read_unaligned())
                [$lane as usize]
                .assume_init()
        }};
    }
    macro_rules! bools {
        ($($word:ident)+) => {
            [$(match $word {
                Some(word) => {
                    let word = add!(from, WORD_BYTES * word as usize);
                    (get!([u8; WORD_BYTES], word) != [0; WORD_BYTES]) as u8
                }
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
            Pick::Lane { start, lane } if plan.lanes == WIDE_LANES => {
                lane!(WideRegister, WIDE_LANES, start, lane)
            }
            Pick::Lane { start, lane } => lane!(Register, NARROW_LANES, start, lane),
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
