//! Turns names into numbers, so that a constant can compare two names without a loop over text.
//!
//! `MatchesShader` judges by their names whether a field lies on the right member. The macros split
//! each name once, and so does a program that reads a shader at run time. Each number is a hash,
//! whose two lowest bits say which of these it stands for:
//!
//! - *letters*: one word of a name, such as the `light` of `light2_color`;
//! - a *number*: the `2` of that name, or an index into an array;
//! - a *phrase*: several words in their order;
//! - a *spelling*: a whole name, less its case and its underscores.

/// The hash of a word, or of several.
pub type Word = u64;

/// The bits of a [`Word`] that hold one of the four kinds below.
const KIND: Word = 0b11;
const LETTERS: Word = 0;
const NUMBER: Word = 1;
const PHRASE: Word = 2;
const SPELLING: Word = 3;

/// Whether `word` is one word of letters, such as the `light` of `light2_color`.
pub const fn is_letters(word: Word) -> bool {
    word & KIND == LETTERS
}

/// Whether `word` is one number, such as the `2` of `light2_color`.
pub const fn is_number(word: Word) -> bool {
    word & KIND == NUMBER
}

/// The word for a number in a name. An index into an array is the same word.
pub const fn number_word(number: usize) -> Word {
    hash(&(number as u64).to_le_bytes(), NUMBER)
}

/// A phrase's low byte has its kind in 2 bits, and the number of its words in 6. The bits above are
/// the hash. The phrase of no words is 0.
const HASH_BITS: u32 = Word::BITS - 8;
/// The mask for a phrase's number of words, once the kind is shifted out.
const WORD_COUNT: Word = 0b11_1111;
/// How many bits each later word rotates a phrase's hash by. It has no factor in common with
/// `HASH_BITS`, so every position in a phrase gets another rotation.
const BITS_PER_WORD: u32 = 5;

/// The phrase of a name that is just `word`.
pub const fn phrase_of(word: Word) -> Word {
    word & !0xFF | 1 << 2 | PHRASE
}

/// The phrase of two names, one after the other: `light` and `dir` give that of `light_dir`.
pub const fn join_phrases(a: Word, b: Word) -> Word {
    if a == 0 || b == 0 {
        return a | b;
    }
    let (a_words, b_words) = (a >> 2 & WORD_COUNT, b >> 2 & WORD_COUNT);
    // Rotating `a` by the length of `b` makes the order count, but not where a name was split.
    let (hash, turn) = (a >> 8, (BITS_PER_WORD * b_words as u32) % HASH_BITS);
    let turned = hash << turn | hash >> (HASH_BITS - turn);
    (turned ^ b >> 8) << 8 | ((a_words + b_words) % HASH_BITS as Word) << 2 | PHRASE
}

/// A hash of `name` that ignores case and underscores, so `lightDir` and `light_dir` have the same.
/// It is 0 if the name has nothing but underscores.
pub const fn spelling(name: &str) -> Word {
    let (mut rest, mut state) = (name.as_bytes(), FNV_START);
    while let [byte, others @ ..] = rest {
        if *byte != b'_' {
            state = (state ^ byte.to_ascii_lowercase() as u64).wrapping_mul(FNV_PRIME);
        }
        rest = others;
    }
    if state == FNV_START { 0 } else { finish(state, SPELLING) }
}

// The offset basis and the prime of the 64-bit hash FNV-1a.
const FNV_START: u64 = 0xCBF2_9CE4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01B3;

const fn hash(mut bytes: &[u8], kind: Word) -> Word {
    let mut state = FNV_START;
    while let [byte, rest @ ..] = bytes {
        state = (state ^ *byte as u64).wrapping_mul(FNV_PRIME);
        bytes = rest;
    }
    finish(state, kind)
}

/// Makes a [`Word`] of `kind` from an FNV hash. FNV gives similar words similar bits, which would
/// cancel in a phrase, so SplitMix64's last step spreads them first.
const fn finish(mut state: u64, kind: Word) -> Word {
    state = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    state = (state ^ (state >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    (state ^ (state >> 31)) & !KIND | kind
}

/// The phrase of `name`, then each of its words in order, and then a phrase for each pair of
/// neighbouring words. The pairs tell `clip_from_view` from `view_from_clip`. A name with no words
/// gives nothing.
#[cfg(feature = "std")]
pub fn words(name: &str) -> std::vec::Vec<Word> {
    use std::vec::Vec;

    let word = |text: &&str| match text.parse() {
        Ok(number) => number_word(number),
        Err(_) => hash(text.to_lowercase().as_bytes(), LETTERS),
    };
    let singles: Vec<Word> = split(name).iter().map(word).collect();
    let phrase = singles.iter().map(|&word| phrase_of(word)).fold(0, join_phrases);
    let pairs = singles.windows(2).map(|pair| finish(pair[0].rotate_left(1) ^ pair[1], PHRASE));
    [phrase]
        .into_iter()
        .filter(|&phrase| phrase != 0)
        .chain(singles.iter().copied())
        .chain(pairs)
        .collect()
}

/// The words of `name`: `uHDRLight2_dir` has `HDR`, `Light`, `2` and `dir`. A first `u`, which by
/// custom marks a uniform, is no word.
#[cfg(feature = "std")]
fn split(name: &str) -> std::vec::Vec<&str> {
    let letters: std::vec::Vec<(usize, char)> = name.char_indices().collect();
    let mut pieces = std::vec::Vec::new();
    let mut start = 0;
    for (index, &(at, letter)) in letters.iter().enumerate().skip(1) {
        let previous = letters[index - 1].1;
        let is_before_small = letters.get(index + 1).is_some_and(|(_, next)| next.is_lowercase());
        let starts_piece = !(letter.is_alphanumeric() && previous.is_alphanumeric())
            || letter.is_numeric() != previous.is_numeric()
            || letter.is_uppercase() && (previous.is_lowercase() || is_before_small);
        if starts_piece {
            pieces.push(&name[start..at]);
            start = at;
        }
    }
    pieces.push(&name[start..]);
    pieces.retain(|piece| piece.starts_with(char::is_alphanumeric));
    if let ["u", _, ..] = pieces[..] {
        pieces.remove(0);
    }
    pieces
}

/// How strongly a name says that its field or member is padding.
#[cfg(feature = "std")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PaddingSign {
    None,
    /// The name starts with `_`, as `_tail` does.
    Underscore,
    /// The name has a padding word among other words, as `pad_h` does.
    Word,
    /// The name has only padding words and numbers, as `pad0` does, or it has both other signs, as
    /// `_webgl2_padding` does.
    Certain,
}

#[cfg(feature = "std")]
impl PaddingSign {
    pub fn of(name: &str) -> PaddingSign {
        let says_nothing_else = || {
            let is_number = |piece: &str| piece.starts_with(char::is_numeric);
            split(name).into_iter().all(|piece| is_number(piece) || crate::is_padding(piece))
        };
        match (crate::is_padding(name), name.starts_with('_')) {
            (false, false) => PaddingSign::None,
            (false, true) => PaddingSign::Underscore,
            (true, false) if !says_nothing_else() => PaddingSign::Word,
            (true, _) => PaddingSign::Certain,
        }
    }
}
