//! How a block's size follows from the length of its run-time array, and the other way round. The
//! size is `head + len * stride`: a block with 16 bytes before an array of `vec4`s takes 64 bytes
//! for three elements, and 70 bytes hold three.
//!
//! The kernel's safety rests on this file. The ways in compare a slice's length with these sizes,
//! which saturate, and `capacity` and `len_in` never count an element that the bytes do not hold.

#![forbid(unsafe_code)]

use ubo_layout::{Rules, Standard, Type, WORD};

/// The numbers that give a block's size for any length of its run-time array.
#[derive(Clone, Copy)]
pub(in crate::pack) struct BlockSize {
    /// The bytes before the run-time array, or all bytes if there is none.
    pub head: usize,
    /// The stride of the run-time array, if there is one.
    pub stride: Option<usize>,
    pub padding: Option<Padding>,
}

/// Zeros after a run-time array, up to a size that wgpu accepts. Only an array with a count gets
/// them, since they can add to its `arrayLength`.
#[derive(Clone, Copy)]
pub(in crate::pack) struct Padding {
    /// The least size of a binding.
    pub min_size: usize,
    /// Where the array's count is. A read needs it to tell the padding from elements.
    pub count_offset: usize,
}

impl BlockSize {
    /// The sizes of the block `ty` under constant rules. Only WGSL's rules give it `padding`.
    #[track_caller]
    pub const fn by_rules(ty: &Type, rules: Rules) -> BlockSize {
        let mut size =
            BlockSize { head: rules.block_size(ty), stride: rules.tail_stride(ty), padding: None };

        // Look for the first count of the last member, which is the run-time array.
        let is_padded = matches!(rules.standard, Standard::Wgsl) && ty.has_tail();
        let mut members = ty.members();
        let mut placer = rules.placer();
        while let ([member, rest @ ..], true, None) = (members, is_padded, size.padding) {
            let count_offset = placer.next(member);
            if matches!(member.len_of, Some(list) if list + 1 == ty.members().len()) {
                size.padding = Some(Padding { min_size: rules.min_size(ty), count_offset });
            }
            members = rest;
        }
        size
    }

    /// Where the last of `len` elements ends. It saturates.
    #[inline(always)]
    pub const fn unpadded(&self, len: usize) -> usize {
        match self.stride {
            Some(stride) => len.saturating_mul(stride).saturating_add(self.head),
            None => self.head,
        }
    }

    /// The bytes that a write of `len` elements fills. It is never less than `unpadded`.
    #[inline(always)]
    pub fn padded(&self, len: usize) -> usize {
        let size = self.unpadded(len);
        match self.padding {
            Some(Padding { min_size, .. }) => ubo_layout::round_up(size.max(min_size), WORD),
            None => size,
        }
    }

    /// How many whole elements `size` bytes can hold. `None` if they are fewer than the head.
    #[inline(always)]
    pub fn capacity(&self, size: usize) -> Option<usize> {
        let rest = size.checked_sub(self.head)?;
        Some(self.stride.map_or(0, |stride| rest / stride))
    }

    /// The length of the run-time array in `block`. That is its capacity, unless the block is no
    /// longer than a padded write of its count would be: the count is the length then. `None` if
    /// the bytes are fewer than the head.
    #[inline(always)]
    pub fn len_in(&self, block: &[u8]) -> Option<usize> {
        let capacity = self.capacity(block.len())?;
        let Some(Padding { count_offset, .. }) = self.padding else { return Some(capacity) };
        let count = u32::from_ne_bytes(*block[count_offset..].first_chunk()?) as usize;
        Some(if block.len() <= self.padded(count) { count.min(capacity) } else { capacity })
    }
}
