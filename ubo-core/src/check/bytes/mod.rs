//! Compares a struct with a shader by bytes: for `MatchesShader`, and for the members that a module
//! leaves nameless. It is all `const fn`, and the same code runs while compiling and at run time.
//!
//! `host` walks the Rust side and `shader` the other. `names` and `scalars` apply the rules, and
//! `words` says what is wrong.

mod field_names;
mod host;
mod mistake;
mod names;
mod scalars;
mod shader;
mod words;

use ubo_layout::{Node, Rules, Text, Type};

use host::Value;
use mistake::{Earliest, Flaw, Mistake};
use names::Names;
use scalars::Scalars;
use shader::Part;
use words::Words;

/// A struct, and the shader's block or struct that should read its bytes.
#[derive(Clone, Copy)]
pub struct ByteComparison<'a> {
    pub rust: &'static Type,
    /// The rules that pack the struct. With `None`, its bytes are its own memory.
    pub rules: Option<Rules>,
    pub allow_inactive: bool,
    /// These two are an `Outline` of ubo-reflect.
    pub nodes: &'a [Node<'a>],
    pub labels: &'a str,
    /// As in "`Sky` at sky.wgsl:3".
    pub block: &'a str,
    /// The fewest bytes that the shader takes, if that may be more than its members show.
    pub needed: usize,
    /// The bytes between two of these, if the shader has an array of them.
    pub stride: Option<usize>,
    /// Whether a struct or an array starts at its first active scalar, as in a driver's table.
    pub hides_starts: bool,
}

/// A mistake in words.
pub struct Difference {
    /// The index of the struct's field that is to blame.
    pub field: usize,
    pub text: Text,
    /// The offset from which to look for another mistake, unless this one may have moved the rest.
    pub next: Option<usize>,
}

impl<'a> ByteComparison<'a> {
    /// The first mistake at or after the offset `from`.
    pub const fn difference(&self, from: usize) -> Option<Difference> {
        let rust = Value::root(self.rust, self.rules, self.allow_inactive);
        let mut block = Part::root(self.nodes);
        let mut stride = self.stride;
        if let Some((tail, step)) = block.tail() {
            // The struct may end before a run-time array, or hold any number of its elements.
            let held = rust.data_end().saturating_sub(tail.start);
            block.tail_len = match held.div_ceil(step) {
                _ if rust.end <= tail.start => 0,
                _ if self.rust.has_tail() => held / step / 2,
                0 | 1 => 1,
                len => len,
            };
            if tail.start == 0 && block.tail_len == 1 {
                stride = Some(step);
            }
        }

        let mut found = Earliest { from, before: usize::MAX, mistake: None };
        Names { block, hides_starts: self.hides_starts, found: &mut found }.structs(rust, block);
        let mut scalars = Scalars { block, found: &mut found };
        scalars.cover(block, rust);
        scalars.unread(rust);
        let (ours, theirs) = match stride {
            Some(stride) => (rust.stride(), stride),
            None if self.allow_inactive || block.end == usize::MAX => (0, 0),
            None if rust.end < self.needed => (rust.end, self.needed),
            None => (0, 0),
        };
        if ours != theirs {
            let flaw = Flaw::Size { ours, theirs, is_stride: stride.is_some() };
            found.note(flaw, usize::MAX - 1, rust, block);
        }

        let Some(mistake @ Mistake { flaw, offset, value, .. }) = found.mistake else {
            return None;
        };
        let is_of_field = matches!(flaw, Flaw::Misplaced | Flaw::Short | Flaw::Stride(..));
        let (field, end) = rust.blame(if is_of_field { value.start } else { offset });
        Some(Difference {
            field,
            text: Words::new(rust, block, self.labels, self.block).say(&mistake),
            next: if mistake.moves_nothing() { Some(end) } else { None },
        })
    }

    /// Finds the first few mistakes, for the constants that report them.
    pub const fn verdict(&'a self) -> Verdict<'a> {
        let mut verdict = Verdict { comparison: self, mistakes: [(usize::MAX, 0); MOST_SHOWN] };
        let (mut count, mut from) = (0, 0);
        while let Some(Difference { field, next, .. }) = self.difference(from) {
            verdict.mistakes[count] = (field, from);
            count += 1;
            match next {
                Some(next) if count < MOST_SHOWN => from = next,
                _ => break,
            }
        }
        verdict
    }

    /// Whether the shader reads any of the bytes from `start` to `end`.
    #[cfg(feature = "std")]
    pub(crate) const fn reads(&self, start: usize, end: usize) -> bool {
        Part::root(self.nodes).reads(start, end)
    }
}

/// Each mistake takes another pass over the struct, which is slow while compiling.
const MOST_SHOWN: usize = 8;

/// What a comparison has found while compiling.
pub struct Verdict<'a> {
    comparison: &'a ByteComparison<'a>,
    /// For each mistake, its field and the offset from which it was found. `usize::MAX` is no
    /// field.
    mistakes: [(usize, usize); MOST_SHOWN],
}

impl<'a> Verdict<'a> {
    /// Fails if the field of this index has a mistake.
    #[track_caller]
    pub const fn check(&self, index: usize) {
        let mut rest: &[(usize, usize)] = &self.mistakes;
        while let [(field @ ..usize::MAX, from), others @ ..] = rest {
            if *field == index {
                self.comparison.difference(*from).expect("it was found before").text.fail();
            }
            rest = others;
        }
    }

    /// The first of the two if it has no mistake, or else the one whose first mistake comes later.
    pub const fn or(&'a self, other: &'a Verdict<'a>) -> &'a Verdict<'a> {
        if self.mistakes[0].0 >= other.mistakes[0].0 { self } else { other }
    }
}
