//! Values whose scalars all differ, with the words that a shader must read from them.

/// Counts scalars as they are made.
pub struct Filler {
    count: u32,
    inverted: bool,
    words: Vec<u32>,
}

pub trait Fill: Sized {
    fn fill(filler: &mut Filler) -> Self;

    /// A value, and its words in the order of declaration, matrices by column.
    fn numbered(seed: u32) -> (Self, Vec<u32>) {
        let mut filler = Filler { count: seed * 20_000, inverted: false, words: Vec::new() };
        (Self::fill(&mut filler), filler.words)
    }

    /// `numbered(seed)`, after `-`, `~` or `!` on each scalar.
    fn inverted(seed: u32) -> Self {
        Self::fill(&mut Filler { count: seed * 20_000, inverted: true, words: Vec::new() })
    }
}

macro_rules! scalars {
    ($($ty:ty: |$count:ident| $make:expr, $invert:tt, |$value:ident| $words:expr;)+) => {$(
        impl Fill for $ty {
            fn fill(filler: &mut Filler) -> $ty {
                filler.count += 1;
                let $count = filler.count;
                let $value = if filler.inverted { $invert $make } else { $make };
                filler.words.extend($words);
                $value
            }
        }
    )+};
}

scalars! {
    f32: |count| count as f32 + 0.25, -, |value| [value.to_bits()];
    f64: |count| f64::from(count) / 3.0, -, |value| [value.to_bits() as u32, (value.to_bits() >> 32) as u32];
    i32: |count| -(count as i32), !, |value| [value as u32];
    u32: |count| count | 1 << 31, !, |value| [value];
    bool: |count| count.wrapping_mul(0x9E37_79B9) >> 31 == 1, !, |value| [u32::from(value)];
}

impl<T: Fill, const N: usize> Fill for [T; N] {
    fn fill(filler: &mut Filler) -> Self {
        std::array::from_fn(|_| T::fill(filler))
    }
}

impl<T: Fill> Fill for Vec<T> {
    fn fill(filler: &mut Filler) -> Self {
        <[T; 3]>::fill(filler).into()
    }
}

#[track_caller]
pub fn assert_words(seen: &[u32], expected: &[u32], step: &str) {
    assert_eq!(seen.len(), expected.len());
    if let Some(k) = (0..seen.len()).find(|&k| seen[k] != expected[k]) {
        panic!("{step}: word {k} is {:#x}, not {:#x}", seen[k], expected[k]);
    }
}
