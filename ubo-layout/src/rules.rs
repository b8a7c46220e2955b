//! The layout rules: std140 and std430 (OpenGL 4.6, section 7.6.2.2; GLSL 4.60, section 4.4.5),
//! scalar (`GL_EXT_scalar_block_layout`) and WGSL's (its section "Memory Layout").
//!
//! Sizes saturate, so one that is too large stays too large. `block_size` refuses it.

use crate::{
    Basic, BlockSizes, Kind, Length, MAX_SIZE, Member, Origin, Placed, Standard, Type, round_up,
};

impl Standard {
    /// The rules at the start of a block.
    pub const fn rules(self) -> Rules {
        Rules { standard: self, row_major: false }
    }

    /// The least alignment of an array or a struct.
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

    /// The rules inside `member`.
    pub const fn inside(self, member: &Member) -> Rules {
        match member.row_major {
            Some(row_major) => Rules { row_major, ..self },
            None => self,
        }
    }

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

    /// A matrix is stored as an array of its columns, or of its rows.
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

    /// The size of the struct `ty` as a block, with no element in a run-time array.
    pub const fn unchecked_block_size(self, ty: &Type) -> usize {
        self.after(ty.members()).block_size(ty)
    }

    /// The size of the struct `ty` as a block. One that is too large, or open, fails to compile.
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

    /// The size of a buffer for the block `ty`.
    pub const fn buffer_size(self, ty: &Type) -> usize {
        self.after(ty.members()).sizes(ty).buffer
    }

    /// Whether a buffer for the block `ty` is longer than the block's own bytes.
    pub const fn has_padded_buffer(self, ty: &Type) -> bool {
        self.buffer_size(ty) > self.unchecked_block_size(ty)
    }

    /// The least size of a binding: one element in a run-time array, and in WGSL the padding after
    /// it.
    pub const fn min_size(self, ty: &Type) -> usize {
        self.after(ty.members()).sizes(ty).binding
    }

    /// The stride of the run-time array that the block `ty` ends with.
    pub const fn tail_stride(self, ty: &Type) -> Option<usize> {
        let [.., last] = ty.members() else { return None };
        match last.ty.kind {
            Kind::Array(element, Length::RunTime) => Some(self.inside(last).stride(element)),
            _ => None,
        }
    }

    /// Whether the Rust value's bytes are its packed bytes, with no padding on either side.
    /// `to_read` asks too whether any such bytes are a Rust value.
    pub const fn is_verbatim(self, ty: &Type, to_read: bool) -> bool {
        let is_direct = match ty.origin {
            Origin::Primitive | Origin::Direct => true,
            Origin::WithSkipped | Origin::WriteOnly(_) => !to_read,
            Origin::Converted => false,
        };
        if !is_direct || ty.memory.size != self.extent(ty).size {
            return false;
        }
        match ty.kind {
            Kind::Basic(basic) => !(basic.is_bool() || self.row_major && basic.is_matrix()),
            Kind::Array(element, _) => self.is_verbatim(element, to_read),
            Kind::Struct { mut members, .. } => {
                let mut placer = self.placer();
                while let [member, rest @ ..] = members {
                    let end = placer.end;
                    if placer.next(member) != end
                        || member.rust_offset != end
                        || placer.end - end != member.ty.memory.size
                        || !self.inside(member).is_verbatim(member.ty, to_read)
                    {
                        return false;
                    }
                    members = rest;
                }
                placer.end == ty.memory.size
            }
        }
    }

    /// Whether the memory of a Rust slice of `element` is its packed bytes, as in `is_verbatim`.
    pub const fn slice_is_verbatim(self, element: &Type, to_read: bool) -> bool {
        self.is_verbatim(element, to_read) && self.stride(element) == element.memory.size
    }
}

/// Places the members of a struct or block, one after another.
#[derive(Clone, Copy)]
pub struct Placer {
    rules: Rules,
    /// The first byte after the last member placed.
    pub end: usize,
    align: usize,
}

impl Placer {
    /// Places `member`, and returns its offset.
    pub const fn next(&mut self, member: &Member) -> usize {
        self.place_member(self.rules.inside(member).extent(member.ty), member)
    }

    /// Places `member`, whose type takes `extent`.
    pub const fn place_member(&mut self, extent: Extent, member: &Member) -> usize {
        self.place_field(extent, member.offset, member.align, member.size)
    }

    /// Places a value of `extent` that has these options. An `align` of 1 and a `size` of 0 do
    /// nothing.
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
        if align > extent.align && matches!(self.rules.standard, Standard::Wgsl) {
            extent.align = align;
        }
        self.place(extent, offset, align)
    }

    /// An `offset` that overlaps moves up, so that a wrong one is reported once and harms nothing.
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

    /// The extent of the members as a struct.
    pub const fn finish(self) -> Extent {
        let size = if self.rules.is_scalar() { self.end } else { round_up(self.end, self.align) };
        Extent { size, align: self.align }
    }

    /// The size of the members as the block `ty`.
    pub const fn block_size(self, ty: &Type) -> usize {
        self.sizes(ty).own
    }

    const fn sizes(mut self, ty: &Type) -> BlockSizes {
        if matches!(ty.kind, Kind::Struct { is_bare: true, .. }) && !ty.has_tail() {
            self.align = 1;
        }
        self.block_sizes(ty.is_push_constant(), self.rules.tail_stride(ty))
    }

    /// The sizes of the members as a block that ends in a run-time array if it has a `tail_stride`.
    pub const fn block_sizes(
        self,
        is_push_constant: bool,
        tail_stride: Option<usize>,
    ) -> BlockSizes {
        let members = Placed { end: self.end, align: self.align, tail_stride };
        self.rules.standard.block_sizes(is_push_constant, members)
    }
}
