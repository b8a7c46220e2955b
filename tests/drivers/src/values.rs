//! Values whose scalars all differ, with the words that a shader must read from them.

use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

/// The elements that a run-time array gets. The benchmarks raise it.
pub static TAIL_LEN: AtomicUsize = AtomicUsize::new(3);

/// Counts scalars as they are made.
pub struct Filler {
    count: u32,
    inverted: bool,
    words: Vec<u32>,
}

impl Filler {
    /// The field of a count.
    pub fn count(&mut self, len: u32) -> u32 {
        self.words.push(len);
        len
    }

    /// `len` elements, after which the shader must read `unused` zeros.
    pub fn list<T: Fill>(&mut self, len: usize, unused: usize) -> Vec<T> {
        let list = (0..len).map(|_| T::fill(self)).collect();
        self.words.extend(std::iter::repeat_n(0, unused));
        list
    }
}

/// Makes `value` last for ever, where valgrind can still reach it.
pub fn keep<T>(value: T) -> &'static T {
    static KEPT: Mutex<Vec<usize>> = Mutex::new(Vec::new());
    let kept = Box::leak(Box::new(value));
    KEPT.lock().unwrap().push(std::ptr::from_ref(kept).addr());
    kept
}

/// `len` values, and their words.
pub fn numbered_list<T: Fill>(seed: u32, len: usize) -> (Vec<T>, Vec<u32>) {
    let mut filler = Filler { count: seed * 20_000, inverted: false, words: Vec::new() };
    (filler.list(len, 0), filler.words)
}

pub trait Fill: Sized + PartialEq + 'static {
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
    f64: |count| f64::from(count) / 3.0, -,
        |value| [value.to_bits() as u32, (value.to_bits() >> 32) as u32];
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
        filler.list(TAIL_LEN.load(Ordering::Relaxed), 0)
    }
}

macro_rules! pointers {
    ($($pointer:ty: $make:expr),+) => {$(
        impl<T: Fill> Fill for $pointer {
            fn fill(filler: &mut Filler) -> Self {
                $make(T::fill(filler))
            }
        }
    )+};
}
pointers!(Box<T>: Box::new, Rc<T>: Rc::new, Arc<T>: Arc::new, &'static T: keep);

#[track_caller]
pub fn assert_words(seen: &[u32], expected: &[u32], step: &str) {
    assert_eq!(seen.len(), expected.len());
    if let Some(k) = (0..seen.len()).find(|&k| seen[k] != expected[k]) {
        panic!("{step}: word {k} is {:#x}, not {:#x}", seen[k], expected[k]);
    }
}

/// Sets every scalar of the parts at `leaves` to a number of its own, by name, and gives the words
/// that a shader must read. Each line of `leaves` has a path and a letter for its scalar type, as
/// in `build/shape.rs`.
pub fn fill_by_name(block: &mut ubo_core::DynamicBlock, leaves: &str) -> Vec<u32> {
    block.resize(if block.schema().stride().is_some() { 3 } else { 0 }).unwrap();
    let mut filler = Filler { count: 0, inverted: false, words: Vec::new() };
    for (path, scalar) in leaves.lines().filter_map(|line| line.split_once(' ')) {
        let number = |_| match scalar {
            "f" => f32::fill(&mut filler).into(),
            "d" => f64::fill(&mut filler),
            "i" => i32::fill(&mut filler).into(),
            "u" => u32::fill(&mut filler).into(),
            _ => bool::fill(&mut filler).into(),
        };
        let numbers: Vec<f64> = block.numbers(path).unwrap().into_iter().map(number).collect();
        block.set_numbers(path, &numbers).unwrap();
    }
    filler.words
}
