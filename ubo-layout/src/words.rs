//! Turns a name into numbers, so that a constant can compare two names without a loop over text.
//!
//! Each number is a hash, whose two lowest bits say what it stands for. The macros split each name
//! once, and so does a program that reads a shader at run time.

/// The hash of a word, or of several.
pub type Word = u64;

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

/// A *phrase* is a hash of all the words of a name in their order, and is 0 if there are none. Its
/// low byte has its kind and the number of its words, and the rest is the hash.
const HASH_BITS: u32 = Word::BITS - 8;
const MOST_WORDS: Word = 63;

/// The phrase of a name that is just `word`.
pub const fn phrase_of(word: Word) -> Word {
    word & !0xFF | 1 << 2 | PHRASE
}

/// The phrase of two names in a row, so `light` and `dir` give that of `light_dir`.
pub const fn join_phrases(a: Word, b: Word) -> Word {
    if a == 0 || b == 0 {
        return a | b;
    }
    let (a_words, b_words) = (a >> 2 & MOST_WORDS, b >> 2 & MOST_WORDS);
    // Each later word turns the hash by a step that has no factor in common with its width.
    let (hash, turn) = (a >> 8, (5 * b_words as u32) % HASH_BITS);
    let turned = hash << turn | hash >> (HASH_BITS - turn);
    (turned ^ b >> 8) << 8 | ((a_words + b_words) % HASH_BITS as Word) << 2 | PHRASE
}

/// The same for names that differ only in case and underscores, and 0 if nothing else is left.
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

/// FNV's hashes of similar words have similar bits, which would cancel in a phrase. SplitMix64's
/// last step spreads them.
const fn finish(mut state: u64, kind: Word) -> Word {
    state = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    state = (state ^ (state >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    (state ^ (state >> 31)) & !KIND | kind
}

/// The phrase of `name`, then each of its words in order, and then each pair of neighbours, which
/// tells `clip_from_view` from `view_from_clip`. A name with no words gives nothing.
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

/// `uHDRLight2_dir` is `HDR`, `Light`, `2` and `dir`. The `u` that marks a uniform is no word.
#[cfg(feature = "std")]
fn split(name: &str) -> std::vec::Vec<&str> {
    let letters: std::vec::Vec<(usize, char)> = name.char_indices().collect();
    let mut parts = std::vec::Vec::new();
    let mut start = 0;
    for (index, &(at, letter)) in letters.iter().enumerate().skip(1) {
        let previous = letters[index - 1].1;
        let is_before_small = letters.get(index + 1).is_some_and(|(_, next)| next.is_lowercase());
        let starts_part = !(letter.is_alphanumeric() && previous.is_alphanumeric())
            || letter.is_numeric() != previous.is_numeric()
            || letter.is_uppercase() && (previous.is_lowercase() || is_before_small);
        if starts_part {
            parts.push(&name[start..at]);
            start = at;
        }
    }
    parts.push(&name[start..]);
    parts.retain(|part| part.starts_with(char::is_alphanumeric));
    if let ["u", _, ..] = parts[..] {
        parts.remove(0);
    }
    parts
}

/// What a name says about being padding.
#[cfg(feature = "std")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PaddingSign {
    None,
    /// It starts with `_`, as `_tail` does.
    Underscore,
    /// It has a padding word among others, as `pad_h` does.
    Word,
    /// It has only padding words and numbers, or both other signs: `pad0`, `_webgl2_padding`.
    Certain,
}

#[cfg(feature = "std")]
impl PaddingSign {
    pub fn of(name: &str) -> PaddingSign {
        let says_nothing_else = || {
            let is_number = |part: &str| part.starts_with(char::is_numeric);
            split(name).into_iter().all(|part| is_number(part) || crate::is_padding(part))
        };
        match (crate::is_padding(name), name.starts_with('_')) {
            (false, false) => PaddingSign::None,
            (false, true) => PaddingSign::Underscore,
            (true, false) if !says_nothing_else() => PaddingSign::Word,
            (true, _) => PaddingSign::Certain,
        }
    }
}
