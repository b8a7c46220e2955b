//! Pads, unpads and transposes vectors of 32-bit words in vector registers. Each word that is stored
//! is picked from a vector that was loaded, and the optimiser turns those picks into shuffles.

#![allow(clippy::transmute_ptr_to_ref, reason = "see bytes.rs")]

use core::marker::PhantomData;
use core::mem::transmute;

use super::bytes::Register;
use super::leaf::Leaf;
use super::pass::Pass;
use super::visit::Pack;
use ubo_layout::{Basic, Type};

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
type WideRegister = core::arch::x86_64::__m256i;
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
type WideRegister = [u8; 32];

/// So many vectors of an array move at once, which fills whole registers on both sides.
const GROUP: usize = 8;

/// Whether `P` moves `basic` this way. Without AVX2, padding is as quick column by column.
pub(super) const fn applies<P: Pass>(basic: Basic) -> bool {
    let is_transposed = P::RULES.row_major && basic.is_matrix();
    let stride = match basic.is_matrix() {
        true => P::RULES.matrix_stride(basic),
        false => P::RULES.column_stride(basic),
    };
    cfg!(all(target_arch = "x86_64", target_feature = "sse2", not(debug_assertions)))
        && !(P::MEASURES || P::BY_TABLE || basic.is_bool())
        && basic.scalar.size() == 4
        && stride == 16
        && (is_transposed || P::IS_WIDE && basic.rows < 4)
}

/// Whether `P` moves an array of `element` by groups.
pub(super) const fn applies_to_groups<P: Pass>(element: &Type) -> bool {
    match element.stored_basic() {
        Some(basic) => !basic.is_matrix() && applies::<P>(basic),
        None => is_wrapped_word::<P>(element),
    }
}

/// Whether `P` writes the struct `ty` as it does a padded scalar. In WGSL, such a struct gives scalars
/// the stride of 16 that a uniform's arrays need.
const fn is_wrapped_word<P: Pass>(ty: &Type) -> bool {
    let [word] = ty.members() else { return false };
    cfg!(all(target_arch = "x86_64", target_feature = "sse2"))
        && P::IS_WIDE
        && P::WRITES
        && ty.is_flat_struct()
        && ty.memory.size == 4
        && word.ty.memory.size == 4
        && P::RULES.inside(word).is_verbatim(word.ty, false)
        && P::RULES.placer().next(word) == 0
        && P::RULES.stride(ty) == 16
}

/// Moves one matrix, or a [`GROUP`] of scalars or vectors.
pub(super) struct Shuffle<T, As, P>(PhantomData<(T, As, P)>);

/// Word `lane` of the vector that is loaded from word `start` on.
#[derive(Clone, Copy)]
struct Pick {
    start: usize,
    lane: usize,
}

impl<T: Pack<As>, As, P: Pass> Shuffle<T, As, P> {
    const IS_MATRIX: bool = Leaf::<T, As>::COLUMN_COUNT > 1;
    const IS_TRANSPOSED: bool = Self::IS_MATRIX && P::RULES.row_major;
    const COLUMNS: usize = if Self::IS_MATRIX { Leaf::<T, As>::COLUMN_COUNT } else { GROUP };
    const ROWS: usize = Leaf::<T, As>::ROW_COUNT;
    const RUST_WORDS: usize = Self::COLUMNS * Self::ROWS;
    const BLOCK_WORDS: usize = 4 * if Self::IS_TRANSPOSED { Self::ROWS } else { Self::COLUMNS };
    const FROM_WORDS: usize = if P::WRITES { Self::RUST_WORDS } else { Self::BLOCK_WORDS };
    const TO_WORDS: usize = if P::WRITES { Self::BLOCK_WORDS } else { Self::RUST_WORDS };
    /// The words in one load. Either side has four at least.
    const LANES: usize = if Self::FROM_WORDS >= 8 { 8 } else { 4 };

    /// The word that is stored at `index`. `None` is padding.
    const fn source(index: usize) -> Option<usize> {
        let (column, row) = match (P::WRITES, Self::IS_TRANSPOSED) {
            (true, true) => (index % 4, index / 4),
            (true, false) => (index / 4, index % 4),
            (false, _) => (index / Self::ROWS, index % Self::ROWS),
        };
        match (P::WRITES, Self::IS_TRANSPOSED) {
            _ if column >= Self::COLUMNS || row >= Self::ROWS => None,
            (true, _) => Some(column * Self::ROWS + row),
            (false, true) => Some(4 * row + column),
            (false, false) => Some(4 * column + row),
        }
    }

    /// The same as a part of a load. A store's loads begin at its first word, so that they are few,
    /// and none passes the end.
    const fn pick(index: usize) -> Option<Pick> {
        let (Some(word), Some(first)) = (Self::source(index), Self::source(index & !7)) else {
            return None;
        };
        let first = if Self::IS_TRANSPOSED { 0 } else { first };
        let start = word - (word - first) % Self::LANES;
        let last_start = Self::FROM_WORDS - Self::LANES;
        let start = if start < last_start { start } else { last_start };
        Some(Pick { start, lane: word - start })
    }

    /// Moves the whole groups among `len` scalars or vectors, and says how many elements those have.
    ///
    /// # Safety
    ///
    /// [`applies_to_groups`] holds. `values` has the elements, and `bytes` has them 16 apart.
    #[inline(always)]
    pub unsafe fn run_groups(values: *mut u8, bytes: *mut u8, len: usize) -> usize {
        let count = len - len % GROUP;
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        if const { P::IS_WIDE && P::WRITES && size_of::<T>() == 4 } {
            // SAFETY: the caller's promise, so each element is one word, bare or wrapped. A pass is
            // wide only where `wide.rs` has found AVX2.
            unsafe { pad_words(values, bytes, count / 2) };
            return count;
        }
        for first in (0..len / GROUP).map(|group| group * GROUP) {
            // SAFETY: this group is among the elements, on both sides.
            unsafe { Self::run(add!(values, first * size_of::<T>()), add!(bytes, 16 * first)) };
        }
        count
    }

    /// # Safety
    ///
    /// [`applies`] holds. `value` has the matrix or the group, and `bytes` has its vectors, 16 apart.
    #[inline(always)]
    pub unsafe fn run(value: *mut u8, bytes: *mut u8) {
        let (from, to) = if const { P::WRITES } { (value, bytes) } else { (bytes, value) };
        macro_rules! word {
            ($index:expr) => {
                match const { Self::pick($index) } {
                    None => 0,
                    Some(Pick { start, lane }) if const { Self::LANES == 8 } => {
                        let loaded = add!(from, 4 * start).cast::<WideRegister>().read_unaligned();
                        transmute::<WideRegister, [u32; 8]>(loaded)[lane]
                    }
                    Some(Pick { start, lane }) => {
                        let loaded = add!(from, 4 * start).cast::<Register>().read_unaligned();
                        transmute::<Register, [u32; 4]>(loaded)[lane]
                    }
                }
            };
        }
        macro_rules! store {
            ($ty:ty: $first:expr; $($lane:literal)+) => {
                put!($ty, add!(to, 4 * $first), transmute([$(word!($first + $lane)),+]))
            };
        }
        macro_rules! stores {
            ($($first:literal)+) => {$(
                if const { $first + 8 <= Self::TO_WORDS } {
                    store!(WideRegister: $first; 0 1 2 3 4 5 6 7);
                }
            )+};
        }
        // SAFETY: each load ends within `FROM_WORDS` and each store within `TO_WORDS`. What is loaded is
        // numbers, or a slice's bytes, and any bytes are a register.
        #[allow(clippy::missing_transmute_annotations, reason = "the macro names the type")]
        unsafe {
            stores!(0 8 16 24);
            // Only a matrix has words left over.
            if const { Self::TO_WORDS % 8 >= 4 } {
                store!(Register: Self::TO_WORDS & !7; 0 1 2 3);
            }
            if const { Self::TO_WORDS % 4 >= 2 } {
                store!(u64: Self::TO_WORDS & !3; 0 1);
            }
            if const { Self::TO_WORDS % 2 == 1 } {
                store!(u32: Self::TO_WORDS - 1; 0);
            }
        }
    }
}

/// Pads words to 16 bytes each, with one instruction for two where the optimiser would take three.
///
/// # Safety
///
/// The processor has AVX2. For each pair, `from` has 8 bytes and `to` has 32.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[target_feature(enable = "avx2")]
#[inline]
unsafe fn pad_words(from: *const u8, to: *mut u8, pairs: usize) {
    use core::arch::x86_64::{
        _mm256_set1_epi64x, _mm256_setr_epi32, _mm256_shuffle_epi8, _mm256_storeu_si256,
    };
    // SAFETY: the caller's promise.
    unsafe {
        // Each byte names the byte of the pair that goes there, and -1 gives zeros.
        let picks = _mm256_setr_epi32(0x0302_0100, -1, -1, -1, 0x0706_0504, -1, -1, -1);
        for pair in 0..pairs {
            let words = _mm256_set1_epi64x(add!(from, 8 * pair).cast::<i64>().read_unaligned());
            _mm256_storeu_si256(add!(to, 32 * pair).cast(), _mm256_shuffle_epi8(words, picks));
        }
    }
}
