//! The std140 and std430 rules (OpenGL 4.6, section 7.6.2.2; GLSL 4.60, section 4.4.5).

#![allow(missing_docs, reason = "public for generated code only")]

use crate::describe::{Basic, Kind, Member, Origin, Type};

/// GL gives sizes and offsets as 32-bit signed integers.
pub(crate) const MAX_SIZE: usize = i32::MAX as usize & !15;

/// The rules in force at one position in a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// std140 rounds the alignment of arrays and structs up to 16. std430 does not.
    pub(crate) std140: bool,
    pub(crate) row_major: bool,
}

/// The bytes that a value takes, and the multiple at which it starts.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub size: usize,
    pub align: usize,
}

impl Rules {
    pub const STD140: Rules = Rules { std140: true, row_major: false };
    pub const STD430: Rules = Rules { std140: false, row_major: false };

    /// The rules inside `member`.
    pub(crate) const fn inside(self, member: &Member) -> Rules {
        match member.row_major {
            Some(row_major) => Rules { row_major, ..self },
            None => self,
        }
    }

    pub(crate) const fn extent(self, ty: &Type) -> Extent {
        match ty.kind {
            Kind::Basic(basic) => self.basic(basic),
            Kind::Array(element, Some(len)) => self.array(self.extent(element), len),
            Kind::Array(element, None) => self.array(self.extent(element), 0),
            Kind::Struct { members, .. } => self.after(members, members.len()).finish(),
        }
    }

    /// A matrix is stored as an array of its columns, or of its rows.
    pub(crate) const fn basic(self, basic: Basic) -> Extent {
        let (count, len) = self.vectors(basic);
        let scalar = basic.scalar.size();
        let vector = Extent { size: len * scalar, align: scalar * if len == 3 { 4 } else { len } };
        if count == 1 { vector } else { self.array(vector, count) }
    }

    /// How many vectors are stored for `basic`, and how many scalars each has.
    pub(crate) const fn vectors(self, basic: Basic) -> (usize, usize) {
        if self.row_major && basic.columns > 1 {
            (basic.rows as usize, basic.columns as usize)
        } else {
            (basic.columns as usize, basic.rows as usize)
        }
    }

    /// Bytes between a matrix's stored vectors; 0 for anything else.
    pub(crate) const fn matrix_stride(self, basic: Basic) -> usize {
        if basic.is_matrix() { self.basic(basic).size / self.vectors(basic).0 } else { 0 }
    }

    /// Bytes between the columns of `basic` if they are stored one after another.
    pub(crate) const fn column_stride(self, basic: Basic) -> usize {
        self.array(self.basic(Basic { columns: 1, ..basic }), 1).size
    }

    pub(crate) const fn array(self, element: Extent, len: usize) -> Extent {
        let align = if self.std140 && element.align < 16 { 16 } else { element.align };
        Extent { size: within_limit(round_up(element.size, align).saturating_mul(len)), align }
    }

    /// Bytes between the elements of an array of `element`.
    pub(crate) const fn stride(self, element: &Type) -> usize {
        self.array(self.extent(element), 1).size
    }

    pub(crate) const fn placer(self) -> Placer {
        Placer { rules: self, end: 0, align: if self.std140 { 16 } else { 1 } }
    }

    /// The placer once the first `count` members are placed.
    pub(crate) const fn after(self, members: &[Member], count: usize) -> Placer {
        let (mut placer, mut index) = (self.placer(), 0);
        while index < count {
            placer.next(&members[index]);
            index += 1;
        }
        placer
    }

    /// The size of `ty` when it stands alone, with no element in a run-time array.
    pub const fn block_size(self, ty: &Type) -> usize {
        match ty.kind {
            Kind::Struct { members, .. } => self.after(members, members.len()).block_size(members),
            _ => self.extent(ty).size,
        }
    }

    /// The stride of the run-time array that `ty` is, or ends with.
    pub(crate) const fn tail_stride(self, ty: &Type) -> Option<usize> {
        match ty.kind {
            Kind::Array(element, None) => Some(self.stride(element)),
            Kind::Struct { members: [.., last], .. } => self.inside(last).tail_stride(last.ty),
            _ => None,
        }
    }

    /// Whether the Rust value's bytes are its packed bytes, with no padding on either side.
    pub(crate) const fn is_verbatim(self, ty: &Type) -> bool {
        if matches!(ty.origin, Origin::Converted) || ty.rust_size != self.extent(ty).size {
            return false;
        }
        match ty.kind {
            Kind::Basic(basic) => !(basic.is_bool() || self.row_major && basic.is_matrix()),
            Kind::Array(element, len) => len.is_some() && self.is_verbatim(element),
            Kind::Struct { members, .. } => {
                let (mut placer, mut index) = (self.placer(), 0);
                while index < members.len() {
                    let (member, end) = (&members[index], placer.end);
                    if placer.next(member) != end
                        || member.rust_offset != end
                        || !self.inside(member).is_verbatim(member.ty)
                    {
                        return false;
                    }
                    index += 1;
                }
                placer.end == ty.rust_size
            }
        }
    }
}

/// Places the members of a struct or block, one after another.
#[derive(Clone, Copy)]
pub(crate) struct Placer {
    rules: Rules,
    /// The first byte after the last member placed.
    pub end: usize,
    align: usize,
}

impl Placer {
    /// Places `member`, and returns its offset.
    pub const fn next(&mut self, member: &Member) -> usize {
        self.place(member, self.rules.inside(member).extent(member.ty))
    }

    /// An `offset` that overlaps moves up, so that a wrong one is reported once and harms nothing.
    pub const fn place(&mut self, member: &Member, extent: Extent) -> usize {
        let start = match member.offset {
            Some(offset) if offset > self.end => offset,
            _ => self.end,
        };
        let align = if member.align > extent.align { member.align } else { extent.align };
        let offset = round_up(start, align);
        self.end = within_limit(offset + extent.size);
        if extent.align > self.align {
            self.align = extent.align;
        }
        offset
    }

    /// The extent of the members as a struct.
    pub const fn finish(self) -> Extent {
        Extent { size: round_up(self.end, self.align), align: self.align }
    }

    /// The size of the members as a block. Doubles can make that less than their size as a struct.
    pub const fn block_size(self, members: &[Member]) -> usize {
        match members {
            [.., Member { ty: Type { kind: Kind::Array(_, None), .. }, .. }] => self.end,
            _ if self.rules.std140 => round_up(self.end, 16),
            _ => self.finish().size,
        }
    }
}

/// `align` is a power of two.
pub(crate) const fn round_up(size: usize, align: usize) -> usize {
    (size + align - 1) & !(align - 1)
}

const fn within_limit(size: usize) -> usize {
    assert!(size <= MAX_SIZE, "this block is larger than the 2 GiB that GL can address");
    size
}
