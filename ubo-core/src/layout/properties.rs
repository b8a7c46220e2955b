//! What a [`Layout`] tells about its block: its name, members, binding and sizes.
//!
//! A block has several sizes. `size` and `size_for` are what a write fills. `min_size` is what the
//! graphics API asks of a binding, which can be more. For `buffer Counter { uint hits; }` under
//! std430, they are 4 and 16.

#![forbid(unsafe_code)]

use std::ops::Range;

use super::table::Layout;
use crate::pack::Derived;
use crate::schema::MemberInfo;
use ubo_layout::WORD;

impl<T: Derived> Layout<T> {
    /// The block's name in the shader. See [`named`](Self::named) for an example.
    pub fn name(&self) -> &str {
        &self.about.head.name
    }

    /// The active members, in the order of the struct's fields. As in GL, a storage block lists
    /// only the first element of an array of structs or of arrays.
    ///
    /// ```
    /// use ubo_core::{Layout, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// struct Fog { density: f32, color: [f32; 3] }
    ///
    /// let layout = Layout::<Fog>::fixed();
    /// let offsets = layout.members().iter().map(|member| (&*member.name, member.offset));
    /// assert_eq!(offsets.collect::<Vec<_>>(), [("density", 0), ("color", 16)]);
    /// ```
    pub fn members(&self) -> &[MemberInfo] {
        self.own_schema().members()
    }

    /// The bytes that a write fills. With a run-time array, it is that array's offset: see
    /// [`size_for`](Self::size_for). A buffer of your own needs [`min_size`](Self::min_size) too,
    /// which under std430 can be more.
    #[inline]
    pub fn size(&self) -> usize {
        self.table.size()
    }

    /// The bytes that a write of `len` elements in the run-time array fills. With no such array it
    /// is [`size`](Self::size). A size that would overflow is `usize::MAX`.
    ///
    /// No padding is added, since the shader's `length()` follows from the size. The exception is
    /// an array in WGSL that has a `len_of` count: the size is then padded to
    /// [`min_size`](Self::min_size) and to a multiple of 4. See [`fixed`](Self::fixed) for an
    /// example.
    #[inline]
    pub fn size_for(&self, len: usize) -> usize {
        self.table.size_for(len)
    }

    /// The bytes of a GL buffer or range with `len` elements in the run-time array. Without such an
    /// array, the driver may ask for more than a write fills.
    #[inline]
    pub(crate) fn buffer_size(&self, len: usize) -> usize {
        match self.stride() {
            Some(_) => self.size_for(len),
            None => self.size().max(self.min_size()),
        }
    }

    /// The least size that a binding of this block may have.
    ///
    /// | the layout | the least size |
    /// | --- | --- |
    /// | is from a driver | what the driver reports |
    /// | is WGSL's | `SizeOf` the block, with one element in its run-time array |
    /// | is std140 or std430, with no run-time array | the block's bytes, rounded up to a multiple of 16, except for push constants |
    /// | is any other | the block's bytes, with one element in its run-time array |
    ///
    /// A write is padded up to this only where [`size_for`](Self::size_for) says so. Otherwise give
    /// a buffer the larger of the two.
    ///
    /// ```
    /// use ubo_core::{Layout, StorageBlock};
    ///
    /// #[derive(StorageBlock)]
    /// #[ubo(layout = "std430")]
    /// struct Counter { hits: u32 }
    ///
    /// let layout = Layout::<Counter>::fixed();
    /// assert_eq!((layout.size(), layout.min_size()), (4, 16));
    /// ```
    pub fn min_size(&self) -> usize {
        self.about.min_size
    }

    /// The bytes that hold members: from the lowest offset, rounded down to 4, to
    /// [`size`](Self::size). That is a `VkPushConstantRange`. Bytes always start at offset 0, so
    /// push `&bytes[range]` at `range.start`.
    ///
    /// ```
    /// use ubo_core::{Layout, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// #[ubo(push_constant)]
    /// struct Tint { #[ubo(offset = 64)] color: [f32; 3] }
    ///
    /// assert_eq!(Layout::<Tint>::fixed().range(), 64..76);
    /// ```
    pub fn range(&self) -> Range<usize> {
        let start = self.table.root().offset & !(WORD - 1);
        start..self.size()
    }

    /// The bytes between the elements of the run-time array, if the program's block has one.
    #[inline]
    pub fn stride(&self) -> Option<usize> {
        self.table.stride()
    }

    /// The binding point that the driver reported, or else the one that the shader's text or
    /// `#[ubo(binding = ...)]` gives.
    ///
    /// ```
    /// use ubo_core::{Layout, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// #[ubo(binding = 2)]
    /// struct Fog { density: f32 }
    ///
    /// assert_eq!(Layout::<Fog>::fixed().binding(), Some(2));
    /// ```
    pub fn binding(&self) -> Option<u32> {
        self.about.head.binding
    }
}
