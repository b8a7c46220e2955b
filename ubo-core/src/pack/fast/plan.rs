//! Works out, while compiling, where each word that a shuffle stores comes from.
//!
//! A type's description and the rules go in, and a [`Plan`] comes out, with one [`Pick`] for each
//! word of the side that is stored to. To write a std140 `mat3`, for one, the twelve picks are the
//! Rust words `0 1 2 _ 3 4 5 _ 6 7 8 _`, where `_` is a zero.
//!
//! `add` first gives each word a load of its own. `share_loads` then has the words of one store
//! come from as few vector loads as it can, and `check` proves that this broke nothing.

#![forbid(unsafe_code)]

use ubo_layout::{Basic, Kind, Rules, Type};

use crate::pack::walk::bytes::WORD_BYTES;
use crate::pack::walk::slots::tiled_size;

/// The words in an AVX2 register. A word's position in a register is its *lane*.
pub(super) const WIDE_LANES: usize = 8;
/// The words in an SSE2 register.
pub(super) const NARROW_LANES: usize = 4;
/// The most words that one shuffle moves, on either side.
pub(super) const MAX_WORDS: usize = 512;
/// The most words in a shuffle of several elements.
const MAX_BATCH_WORDS: usize = 64;

/// Where a stored word comes from.
#[derive(Clone, Copy)]
pub(in crate::pack) enum Pick {
    /// The word is padding.
    Zero,
    /// Word `lane` of the vector that is loaded from word `start` on.
    Lane { start: u16, lane: u8 },
    /// In a write, the `bool` at this offset in the value.
    Bool { byte: u16 },
    /// In a read, the stored word holds `bool`s. For each of its bytes, this has the word of the
    /// block that gives that `bool`, or `None` if the byte is padding.
    Bools { words: [Option<u16>; WORD_BYTES] },
}

/// How to move one value, or a few elements of an array, from one side to the other. A write loads
/// from the Rust value and stores to the block, and a read does the opposite.
pub(in crate::pack) struct Plan {
    /// How many values one shuffle moves. It is 0 if there is no shuffle.
    pub count: usize,
    /// The words in one load: `NARROW_LANES` or `WIDE_LANES`.
    pub lanes: usize,
    /// How many words are stored.
    pub to_words: usize,
    /// The source of each stored word. Only the first `to_words` count.
    pub picks: [Pick; MAX_WORDS],
    writes: bool,
}

/// The bytes of the block that a shuffle of one `ty` covers. In an array it covers a stride
/// instead.
pub(in crate::pack) const fn packed_size(ty: &Type, rules: Rules) -> usize {
    match ty.kind {
        Kind::Struct { members, .. } => tiled_size(ty, rules.after(members)),
        _ => rules.extent(ty).size,
    }
}

/// Whether `ty` is a matrix that the block stores row by row.
const fn is_transposed(ty: &Type, rules: Rules) -> bool {
    rules.row_major && matches!(ty.as_basic(), Some(basic) if basic.is_matrix())
}

impl Plan {
    pub const NONE: Plan =
        Plan { count: 0, lanes: 0, to_words: 0, picks: [Pick::Zero; MAX_WORDS], writes: false };

    /// The plan to write or read `ty`, alone or as the element of an array.
    ///
    /// It is `NONE` unless `ty` is small and plain data, and each scalar has whole words in the
    /// block. Plain data has no skipped field, so a load meets no cell.
    pub const fn new(ty: &Type, rules: Rules, writes: bool, in_array: bool) -> Plan {
        let packed = if in_array { rules.stride(ty) } else { packed_size(ty, rules) };
        let size = ty.memory.size;
        // The words of one value, on the side that is loaded and on the side that is stored.
        let (from, to) = if writes {
            (size / WORD_BYTES, packed / WORD_BYTES)
        } else {
            (packed / WORD_BYTES, size / WORD_BYTES)
        };
        let longer = if from > to { from } else { to };
        if !ty.is_plain_data() || longer > MAX_WORDS || (size | packed) % WORD_BYTES != 0 {
            return Plan::NONE;
        }

        // An array moves as few elements at once as fill whole registers.
        let mut count = 1;
        while in_array
            && (count * to % WIDE_LANES != 0 || count * from < WIDE_LANES)
            && 2 * count * longer <= MAX_BATCH_WORDS
        {
            count *= 2;
        }
        // A load must fit inside the side that it loads from.
        let lanes = match count * from {
            ..NARROW_LANES => return Plan::NONE,
            NARROW_LANES..WIDE_LANES => NARROW_LANES,
            WIDE_LANES.. => WIDE_LANES,
        };

        let mut plan = Plan { count, lanes, to_words: count * to, writes, ..Plan::NONE };
        let mut index = 0;
        while index < count {
            if !plan.add(ty, rules, index * size, index * packed) {
                return Plan::NONE;
            }
            index += 1;
        }

        let wanted = plan.picks;
        let mut first = 0;
        while first < plan.to_words {
            plan.share_loads(first, count * from - lanes, is_transposed(ty, rules));
            first += WIDE_LANES;
        }
        plan.check(&wanted, count * from);
        plan
    }

    /// Stops the build unless each load lies within the `from_words` of the side that is loaded,
    /// and each lane holds the word that `wanted` names. `wanted` is the picks from before
    /// `share_loads`, so the safety of a shuffle does not rest on that function.
    const fn check(&self, wanted: &[Pick; MAX_WORDS], from_words: usize) {
        const fn is_below(word: Option<u16>, end: usize) -> bool {
            !matches!(word, Some(word) if word as usize >= end)
        }
        assert!(self.to_words <= MAX_WORDS && matches!(self.lanes, NARROW_LANES | WIDE_LANES));
        let mut index = 0;
        while index < self.to_words {
            let is_sound = match (self.picks[index], wanted[index]) {
                (Pick::Lane { start, lane }, Pick::Lane { start: word, .. }) => {
                    start as usize + self.lanes <= from_words
                        && (lane as usize) < self.lanes
                        && start + lane as u16 == word
                }
                (Pick::Bool { byte }, Pick::Bool { byte: own }) => {
                    byte == own && (byte as usize) < WORD_BYTES * from_words
                }
                (Pick::Bools { words: [a, b, c, d] }, Pick::Bools { .. }) => {
                    is_below(a, from_words)
                        && is_below(b, from_words)
                        && is_below(c, from_words)
                        && is_below(d, from_words)
                }
                (Pick::Zero, Pick::Zero) => true,
                _ => false,
            };
            assert!(is_sound, "ubo-core planned a wrong load, which is a bug: please report this");
            index += 1;
        }
    }

    /// Adds a value of `ty`, which starts at these offsets in Rust and in the block. Returns false
    /// if one of its scalars has less than a word in the block, or a member is transposed.
    const fn add(&mut self, ty: &Type, rules: Rules, rust: usize, block: usize) -> bool {
        match ty.kind {
            Kind::Basic(basic) if basic.scalar.size() < WORD_BYTES => return false,
            Kind::Basic(basic) => self.add_basic(basic, rules, rust, block),
            Kind::Array(element, _) => {
                let (size, stride, mut index) = (element.memory.size, rules.stride(element), 0);
                while index * size < ty.memory.size {
                    if !self.add(element, rules, rust + index * size, block + index * stride) {
                        return false;
                    }
                    index += 1;
                }
            }
            Kind::Struct { mut members, .. } => {
                let mut placer = rules.placer();
                while let [member, rest @ ..] = members {
                    let (rust, block) = (rust + member.rust_offset, block + placer.next(member));
                    let rules = rules.inside(member);
                    // A store that spans two transposed matrices needs more loads than it saves.
                    if is_transposed(member.ty, rules) || !self.add(member.ty, rules, rust, block) {
                        return false;
                    }
                    members = rest;
                }
            }
        }
        true
    }

    /// Adds a scalar, a vector or a matrix. Each word of a number gets a load that starts at that
    /// word. Such a load may pass the end of its side, so `share_loads` must then move it.
    const fn add_basic(&mut self, basic: Basic, rules: Rules, rust: usize, block: usize) {
        let (size, rows, stride) =
            (basic.scalar.size(), basic.rows as usize, rules.matrix_stride(basic));
        let (is_bool, is_transposed) = (basic.is_bool(), rules.row_major && basic.is_matrix());
        // `byte` steps through the value's words, as if it had no padding.
        let mut byte = 0;
        while byte < size * rows * basic.columns as usize {
            let (column, row) = (byte / size / rows, byte / size % rows);
            let (vector, lane) = if is_transposed { (row, column) } else { (column, row) };
            let word = (block + vector * stride + lane * size + byte % size) / WORD_BYTES;
            let rust = rust + if is_bool { row } else { byte };
            match (self.writes, is_bool) {
                (true, false) => {
                    self.picks[word] =
                        Pick::Lane { start: rust as u16 / WORD_BYTES as u16, lane: 0 }
                }
                (false, false) => {
                    self.picks[rust / WORD_BYTES] = Pick::Lane { start: word as u16, lane: 0 }
                }
                (true, true) => self.picks[word] = Pick::Bool { byte: rust as u16 },
                (false, true) => {
                    let mut words = match self.picks[rust / WORD_BYTES] {
                        Pick::Bools { words } => words,
                        _ => [None; WORD_BYTES],
                    };
                    words[rust % WORD_BYTES] = Some(word as u16);
                    self.picks[rust / WORD_BYTES] = Pick::Bools { words };
                }
            }
            byte += WORD_BYTES;
        }
    }

    /// Has the store of the `WIDE_LANES` words from `first` on use few loads, of which none starts
    /// past word `last`. Each load supplies the lowest word that is left, and all others that it
    /// holds.
    const fn share_loads(&mut self, first: usize, last: usize, is_transposed: bool) {
        // `left` has the source of each stored word that still needs a load, and else `TAKEN`.
        const TAKEN: usize = usize::MAX;
        let (mut left, mut index) = ([TAKEN; WIDE_LANES], 0);
        while index < WIDE_LANES {
            if let Pick::Lane { start, .. } = self.picks[first + index] {
                left[index] = start as usize;
            }
            index += 1;
        }

        loop {
            let (mut lowest, mut index) = (0, 1);
            while index < WIDE_LANES {
                lowest = if left[index] < left[lowest] { index } else { lowest };
                index += 1;
            }
            let word = left[lowest];
            if word == TAKEN {
                return;
            }

            // A load that has the word in its lane already needs a blend, and no permutation. But
            // if it would miss a word that a load from `word` on holds, that load is better.
            let (mut start, mut index) = (word.saturating_sub(lowest % self.lanes), 0);
            while index < WIDE_LANES {
                if start + self.lanes <= left[index] && left[index] < word + self.lanes {
                    start = word;
                }
                index += 1;
            }

            // Each store of a transposition needs all of the matrix, so they share the same loads.
            let start = if is_transposed { word - word % self.lanes } else { start };
            let start = if start < last { start } else { last };

            // Take every word that this load holds.
            while index > 0 {
                index -= 1;
                if left[index] - start < self.lanes {
                    let lane = (left[index] - start) as u8;
                    self.picks[first + index] = Pick::Lane { start: start as u16, lane };
                    left[index] = TAKEN;
                }
            }
        }
    }
}

#[cfg(all(test, feature = "std"))]
mod tests {
    use super::*;

    /// Whether `pick` passes for word 5 of a side that has twelve.
    fn passes(pick: Pick) -> bool {
        let mut plan = Plan { lanes: 8, to_words: 1, ..Plan::NONE };
        let mut wanted = plan.picks;
        (plan.picks[0], wanted[0]) = (pick, Pick::Lane { start: 5, lane: 0 });
        std::panic::catch_unwind(|| plan.check(&wanted, 12)).is_ok()
    }

    #[test]
    fn a_plan_that_loads_too_far_or_picks_another_word_is_refused() {
        assert!(passes(Pick::Lane { start: 4, lane: 1 }));
        assert!(!passes(Pick::Lane { start: 5, lane: 0 }), "words 5 to 12 end past the side");
        assert!(!passes(Pick::Lane { start: 4, lane: 2 }), "word 6 may be padding");
        assert!(!passes(Pick::Zero));
    }
}
