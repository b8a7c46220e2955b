//! The layout rules: given a [`Type`], they give its size, its alignment and its members' offsets.
//!
//! Each member starts at the next multiple of its alignment. A scalar of `N` bytes is aligned to
//! `N`, a vector of two to `2N`, and a vector of three or four to `4N`. So in
//! `{ float a; vec3 b; float c; }` the offsets are 0, 16 and 28. The layouts differ like this:
//!
//! - std430 and WGSL align an array or a struct as its most aligned element or member.
//! - std140 raises that alignment to at least 16, so `float[2]` takes 32 bytes.
//! - scalar aligns everything as its scalars, and ends nothing in padding.
//!
//! The sources are OpenGL 4.6, section 7.6.2.2; GLSL 4.60, section 4.4.5;
//! `GL_EXT_scalar_block_layout`; and WGSL's section "Memory Layout".
//!
//! Sizes saturate, so one that is too large stays too large, and `block_size` refuses it.

use crate::{Basic, BlockSizes, Kind, Length, MAX_SIZE, Member, Placed, Standard, Type, round_up};

impl Standard {
    /// The rules at the start of a block.
    pub const fn rules(self) -> Rules {
        Rules { standard: self, row_major: false }
    }

    /// The least alignment of an array or a struct. std140 rounds it up to that of a `vec4`.
    const fn least_alignment(self) -> usize {
        match self {
            Standard::Std140 => 16,
            Standard::Std430 | Standard::Scalar | Standard::Wgsl => 1,
        }
    }
}

/// The rules in force at one position in a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pub standard: Standard,
    /// Whether a matrix here is stored row by row.
    pub row_major: bool,
}

/// The bytes that a value takes, and the multiple at which it starts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub size: usize,
    pub align: usize,
}

impl Rules {
    pub const STD140: Rules = Standard::Std140.rules();
    pub const STD430: Rules = Standard::Std430.rules();
    pub const SCALAR: Rules = Standard::Scalar.rules();
    pub const WGSL: Rules = Standard::Wgsl.rules();

    const fn is_scalar(self) -> bool {
        matches!(self.standard, Standard::Scalar)
    }

    /// The rules inside `member`, which may set a major axis of its own.
    pub const fn inside(self, member: &Member) -> Rules {
        match member.row_major {
            Some(row_major) => Rules { row_major, ..self },
            None => self,
        }
    }

    /// The size and alignment of `ty`. A run-time array counts as empty.
    pub const fn extent(self, ty: &Type) -> Extent {
        match ty.kind {
            Kind::Basic(basic) => self.basic(basic),
            Kind::Array(element, Length::Exactly(len) | Length::UpTo(len)) => {
                self.array(self.extent(element), len)
            }
            Kind::Array(element, Length::RunTime) => self.array(self.extent(element), 0),
            Kind::Struct { members, .. } => self.after(members).finish(),
        }
    }

    /// The size and alignment of a scalar, a vector or a matrix. A matrix is stored as an array of
    /// its columns, or of its rows if it is row-major.
    pub const fn basic(self, basic: Basic) -> Extent {
        let (count, len) = self.vectors(basic);
        let scalar = basic.scalar.size();
        let align = match len {
            _ if self.is_scalar() => scalar,
            3 => 4 * scalar,
            _ => len * scalar,
        };
        let vector = Extent { size: len * scalar, align };
        if count == 1 { vector } else { self.array(vector, count) }
    }

    /// How many vectors are stored for `basic`, and how many scalars each has.
    const fn vectors(self, basic: Basic) -> (usize, usize) {
        if self.row_major && basic.columns > 1 {
            (basic.rows as usize, basic.columns as usize)
        } else {
            (basic.columns as usize, basic.rows as usize)
        }
    }

    /// Bytes between a matrix's stored vectors; 0 for anything else.
    pub const fn matrix_stride(self, basic: Basic) -> usize {
        if basic.is_matrix() { self.basic(basic).size / self.vectors(basic).0 } else { 0 }
    }

    /// Bytes between the columns of `basic` if they are stored one after another.
    pub const fn column_stride(self, basic: Basic) -> usize {
        self.stride_of(self.basic(Basic { columns: 1, ..basic }))
    }

    /// The size and alignment of an array of `len` elements. The size is `len * stride`, except
    /// under the scalar layout, where the last element has no padding after it.
    pub const fn array(self, element: Extent, len: usize) -> Extent {
        let stride = self.stride_of(element);
        let size = match len {
            1.. if self.is_scalar() => stride.saturating_mul(len - 1).saturating_add(element.size),
            _ => stride.saturating_mul(len),
        };
        Extent { size, align: self.array_alignment(element) }
    }

    const fn array_alignment(self, element: Extent) -> usize {
        let least = self.standard.least_alignment();
        if element.align < least { least } else { element.align }
    }

    /// Bytes between an array's elements: their size, rounded up to the array's alignment.
    pub const fn stride_of(self, element: Extent) -> usize {
        round_up(element.size, self.array_alignment(element))
    }

    /// Bytes between the elements of an array of `element`.
    pub const fn stride(self, element: &Type) -> usize {
        self.stride_of(self.extent(element))
    }

    /// Whether an array of `element` ends before its last stride does.
    pub const fn cuts_last_stride(self, element: &Type) -> bool {
        self.is_scalar() && self.stride(element) != self.extent(element).size
    }

    /// A placer for a struct or a block, before its first member.
    pub const fn placer(self) -> Placer {
        Placer { rules: self, end: 0, align: self.standard.least_alignment() }
    }

    /// The placer once all `members` are placed.
    pub const fn after(self, mut members: &[Member]) -> Placer {
        let mut placer = self.placer();
        while let [member, rest @ ..] = members {
            placer.next(member);
            members = rest;
        }
        placer
    }

    /// Where the last member of the struct `ty` ends.
    pub const fn unpadded_size(self, ty: &Type) -> usize {
        self.after(ty.members()).end
    }

    /// The size of the struct `ty` as a block, with no element in a run-time array. It lacks the
    /// checks of `block_size`.
    pub const fn unchecked_block_size(self, ty: &Type) -> usize {
        self.after(ty.members()).block_size(ty)
    }

    /// The size of the struct `ty` as a block. It panics, which in a constant is a compile error,
    /// if the block is too large or has a list with `max = _`.
    #[track_caller]
    pub const fn block_size(self, ty: &Type) -> usize {
        assert!(
            !ty.has_open_lists(),
            "a list with `max = _` takes its length from the shader, so this block has no \
             constant layout: get a `Layout` from `bind_layout`, `from_source` or \
             `ShaderBlocks`, or give `max` a number"
        );
        let size = self.unchecked_block_size(ty);
        assert!(
            size <= MAX_SIZE,
            "this block is larger than the 2 GiB that GL can address: shorten its arrays, or \
             split it"
        );
        size
    }

    /// The size of a buffer for the block `ty`, which may be more than the block's own bytes.
    pub const fn buffer_size(self, ty: &Type) -> usize {
        self.after(ty.members()).sizes(ty).buffer
    }

    /// Whether a buffer for the block `ty` is longer than the block's own bytes.
    pub const fn has_padded_buffer(self, ty: &Type) -> bool {
        self.buffer_size(ty) > self.unchecked_block_size(ty)
    }

    /// The least size of a binding for the block `ty`. It holds one element of a run-time array,
    /// and in WGSL the padding after that element too.
    pub const fn min_size(self, ty: &Type) -> usize {
        self.after(ty.members()).sizes(ty).binding
    }

    /// The stride of the run-time array that ends the block `ty`, if one does.
    pub const fn tail_stride(self, ty: &Type) -> Option<usize> {
        let [.., last] = ty.members() else { return None };
        match last.ty.kind {
            Kind::Array(element, Length::RunTime) => Some(self.inside(last).stride(element)),
            _ => None,
        }
    }
}

/// Places the members of a struct or block, one after another.
#[derive(Clone, Copy)]
pub struct Placer {
    rules: Rules,
    /// The first byte after the last member placed.
    pub end: usize,
    /// The alignment of the struct, as far as the members placed so far decide it.
    align: usize,
}

impl Placer {
    /// Places `member`, and returns its offset.
    pub const fn next(&mut self, member: &Member) -> usize {
        self.place_member(self.rules.inside(member).extent(member.ty), member)
    }

    /// Places `member`, whose type takes `extent`, and returns its offset.
    pub const fn place_member(&mut self, extent: Extent, member: &Member) -> usize {
        self.place_field(extent, member.offset, member.align, member.size)
    }

    /// Places a value of `extent` that has these options, and returns its offset. An `align` of 1
    /// and a `size` of 0 do nothing.
    pub const fn place_field(
        &mut self,
        mut extent: Extent,
        offset: Option<usize>,
        align: usize,
        size: usize,
    ) -> usize {
        if size > extent.size {
            extent.size = size;
        }
        // WGSL's `@align` raises the alignment of the struct too. GLSL's only moves the member.
        if align > extent.align && matches!(self.rules.standard, Standard::Wgsl) {
            extent.align = align;
        }
        self.place(extent, offset, align)
    }

    /// Places a value of `extent` at `offset`, or else after the last member, rounded up to its own
    /// alignment and to `align`. Returns where the value starts.
    ///
    /// An `offset` that overlaps the last member moves up, so that a wrong one is reported once and
    /// harms nothing.
    pub const fn place(&mut self, extent: Extent, offset: Option<usize>, align: usize) -> usize {
        let start = match offset {
            Some(offset) if offset > self.end => offset,
            _ => self.end,
        };
        let offset = round_up(start, if align > extent.align { align } else { extent.align });
        self.end = offset.saturating_add(extent.size);
        if extent.align > self.align {
            self.align = extent.align;
        }
        offset
    }

    /// The size and alignment of the members as a struct, with the padding at its end.
    pub const fn finish(self) -> Extent {
        let size = if self.rules.is_scalar() { self.end } else { round_up(self.end, self.align) };
        Extent { size, align: self.align }
    }

    /// The size of the members as the block `ty`.
    pub const fn block_size(self, ty: &Type) -> usize {
        self.sizes(ty).own
    }

    const fn sizes(mut self, ty: &Type) -> BlockSizes {
        // A WGSL variable that is no struct has no struct's padding at its end.
        if matches!(ty.kind, Kind::Struct { is_bare: true, .. }) && !ty.has_tail() {
            self.align = 1;
        }
        self.block_sizes(ty.is_push_constant(), self.rules.tail_stride(ty))
    }

    /// The sizes of the members as a block. `tail_stride` is the stride of its run-time array, if
    /// any.
    pub const fn block_sizes(
        self,
        is_push_constant: bool,
        tail_stride: Option<usize>,
    ) -> BlockSizes {
        let members = Placed { end: self.end, align: self.align, tail_stride };
        self.rules.standard.block_sizes(is_push_constant, members)
    }
}
