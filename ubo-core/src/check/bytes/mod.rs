//! Compares a struct with a shader's block, byte by byte.
//!
//! This is the check behind `MatchesShader`. It also checks the offsets of a struct that ubo packs,
//! and the members that a SPIR-V module leaves nameless. It takes the description of a Rust type
//! and the outline of a block (flat tables of its members), and gives the first difference as a
//! message with a cure, which is the edit to make. It is all `const fn`, so the same code runs
//! while compiling and at run time.
//!
//! # The rules
//!
//! Think of each side as a flat list of scalars, so that neither has to nest as the other does. A
//! field or a member is *real* if it is not padding. A *row* is a scalar, a vector or one column of
//! a matrix, and in Rust also an innermost array of scalars.
//!
//! The three **rules of bytes** are in `rows`:
//!
//! - Whatever the shader reads must come from a real field, with a scalar type that can serve. A
//!   `u32` can serve a `bool`, but not a `float`.
//! - Whatever a real field holds must be read. Only the end of an aligned row of four may go
//!   unread, so that a `[f32; 4]` can serve a `vec3`.
//! - Rows must not straddle each other. A `[f32; 2]` may lie on two `float`s or on half a `vec4`,
//!   but not on the end of one vector and the start of the next.
//!
//! Those cannot tell one `f32` from another, so three rules look at names:
//!
//! - The **rule of namesakes**, in `namesakes`: if a member has a field's name, ignoring case and
//!   underscores, the two must cover the same scalars.
//! - The **rule of words**, in `names`: any other field must not be named after a member that it
//!   does not lie on. `dir` may serve `uDir`, but not `uPower` beside it.
//! - The **rule of swaps**, in `swaps`: if two fields of a struct hold the same scalars, their
//!   names must fit the members better than they would the other way round. So `far, near` fails
//!   for `u_near, uFar`, and so does `a, b`.
//!
//! Last comes the **rule of sizes**, in `subject`. The struct must fill the least buffer that the
//! API takes, have the stride of any array of it, and end where a run-time array starts unless it
//! holds that array.
//!
//! A field with `#[ubo(unchecked)]` takes the scalars under it out of every rule. With
//! `allow_inactive`, the shader may lack a field, or have a shorter array. docs/checking.md
//! explains all this to users.
//!
//! # The files
//!
//! - `host` steps through the Rust side, and `shader` through the block. `pairing` asks questions
//!   about both at once, and `paths` gives the words in their names.
//! - `subject` starts the `walk`, which visits the fields in order and applies the rules. It
//!   carries a `context`, uses `swap_table` to avoid comparing all pairs of fields, and stops at
//!   the first `mistake`.
//! - `explain` turns that mistake into a message. Nothing in there can change a verdict.
//!
//! The compiler interprets a constant slowly, and limits the depth of its calls. So the code takes
//! short cuts for common cases, and skips the repeats in long arrays. tests/net holds it to a plain
//! model of the rules that has no short cut. A `const fn` also has no `for`, `?` or closures, which
//! is why there are so many `while let`s and `match`es.

mod context;
mod explain;
mod host;
mod mistake;
mod names;
mod namesakes;
mod pairing;
mod paths;
mod rows;
mod shader;
mod subject;
mod swap_table;
mod swaps;
mod walk;

use ubo_layout::{Outline, Rules, Text, Type};

use host::HostValue;
use pairing::Sides;
use subject::{NeededSize, Subject};
pub use swap_table::SwapEntry;

/// A struct, and the shader's block or struct that should read its bytes.
#[derive(Clone, Copy)]
pub struct ByteComparison<'a> {
    /// The description of the Rust type.
    pub rust: &'static Type,
    /// How ubo packs the struct. With `None`, the bytes to compare are the struct's own memory.
    pub packing: Option<Packing<'a>>,
    /// Whether the shader may lack any of the struct's fields, or shorten its arrays.
    pub allow_inactive: bool,
    /// If the struct is one range of the push constants, the offset at which it is pushed.
    pub offset: Option<usize>,
    pub outline: Outline<'a>,
    /// What messages call the block, as in "`Sky` at sky.wgsl:3".
    pub block: &'a str,
    pub is_push_constant: bool,
    /// Whether the struct names other shaders too, which may read a field that this one does not.
    pub has_other_shaders: bool,
    /// The size of the smallest buffer that the graphics API accepts for the block.
    pub needed: usize,
    /// If the shader has an array of the struct, the bytes from one element to the next.
    pub stride: Option<usize>,
}

/// How ubo packs a struct, and what to advise if that is wrong.
#[derive(Clone, Copy)]
pub struct Packing<'a> {
    pub rules: Rules,
    /// Text to put after the cure if another `layout` may be what is needed, as in ", or add
    /// `#[ubo(layout = \"wgsl\")]`". Otherwise it is empty.
    pub other_layout: &'a str,
    /// Whether the struct also has a block of its own, and this comparison is with an array's
    /// element.
    pub has_own_block: bool,
}

/// A mistake, put into words.
pub struct Difference {
    /// The index of the struct's field that is to blame.
    pub field: usize,
    pub text: Text,
}

impl<'a> ByteComparison<'a> {
    /// The first mistake, or `None` if the struct is right. The `entries` are working memory for
    /// the rule of swaps. There has to be at least one, and more make the check quicker.
    pub const fn difference(&self, entries: &mut [SwapEntry]) -> Option<Difference> {
        match self.difference_and_byte(entries) {
            Some((difference, _)) => Some(difference),
            None => None,
        }
    }

    /// Whether there is no mistake. That is much quicker to find out than what to say about one.
    #[cfg(feature = "audit")]
    pub(crate) fn passes(&self, entries: &mut [SwapEntry]) -> bool {
        let (sides, whole) = self.subject(self.offset);
        let mut walk = walk::ByteWalk::new(sides, swap_table::SwapTable::new(entries));
        whole.first_mistake(&mut walk).is_none()
    }

    /// Sets up the whole struct against the whole block. With an `offset`, the struct is taken for
    /// the range of push constants that starts there.
    const fn subject(&self, offset: Option<usize>) -> (Sides<'_>, Subject<'_>) {
        let rules = if let Some(packing) = self.packing { Some(packing.rules) } else { None };
        let value = HostValue::root(self.rust, rules, self.allow_inactive);
        let (value, size) = match (offset, self.stride) {
            (Some(offset), _) => (value.moved_to(offset), NeededSize::Range(0)),
            (None, Some(stride)) => (value, NeededSize::Stride(stride)),
            (None, None) => (value, NeededSize::AtLeast(self.needed)),
        };
        let subject = Subject::whole(value, &self.outline, size);
        (Sides { rust: value, block: subject.shader, outline: &self.outline }, subject)
    }

    /// Whether the shader reads any of the bytes from `start` up to `end`.
    #[cfg(feature = "std")]
    pub(crate) const fn reads(&self, start: usize, end: usize) -> bool {
        let block = shader::ShaderValue::root(self.outline.nodes);
        block.first_row(start, end, shader::NO_NAME).is_some()
    }
}
