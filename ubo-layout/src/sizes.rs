//! The sizes of a whole block, from where its members end.
//!
//! Structs, shader readers and builders each place the members themselves, and then all ask here,
//! so that they agree. A block has several sizes, since APIs round differently: a std430 block of
//! one `float` has 4 bytes of its own, but gets a buffer of 16. In an array, a block has the stride
//! of any struct, which is `Rules::stride`.

use crate::{Standard, round_up};

/// The sizes of a block. With a run-time array, `own` and `buffer` are that array's offset.
#[derive(Clone, Copy, Debug)]
pub struct BlockSizes {
    /// The block's own bytes, as `to_fixed` gives them.
    pub own: usize,
    /// The bytes that ubo writes to a buffer.
    pub buffer: usize,
    /// The least size of a binding, which must hold one element of a run-time array.
    pub binding: usize,
}

/// The members of a block, once they are placed.
#[derive(Clone, Copy)]
pub struct Placed {
    /// Where the last member ends. A run-time array ends where it starts.
    pub end: usize,
    /// The largest alignment among the members.
    pub align: usize,
    /// The stride of the run-time array, if there is one.
    pub tail_stride: Option<usize>,
}

/// GL drivers may ask for a whole number of `vec4`s.
const GL_UNIT: usize = 16;
/// wgpu writes whole words, and so does a push of constants.
pub const WORD: usize = 4;

impl Standard {
    /// The sizes of a block with these `members`, under this layout.
    pub const fn block_sizes(self, is_push_constant: bool, members: Placed) -> BlockSizes {
        let Placed { end, align, tail_stride } = members;
        let as_struct = round_up(end, align);
        if let Some(tail_stride) = tail_stride {
            // A shader takes the array's length from the buffer's size, so no padding may be added.
            let with_one = end.saturating_add(tail_stride);
            let binding = round_up(with_one, if let Standard::Wgsl = self { align } else { 1 });
            return BlockSizes { own: end, buffer: end, binding };
        }

        let own = match self {
            Standard::Wgsl => round_up(as_struct, WORD),
            _ if is_push_constant => round_up(end, WORD),
            // This is less than the size as a struct if a `dvec3` or `dvec4` aligns that to 32.
            Standard::Std140 => round_up(end, GL_UNIT),
            Standard::Std430 => as_struct,
            Standard::Scalar => end,
        };
        let is_for_gl = matches!(self, Standard::Std140 | Standard::Std430) && !is_push_constant;
        let buffer = if is_for_gl { round_up(own, GL_UNIT) } else { own };
        BlockSizes { own, buffer, binding: buffer }
    }
}
