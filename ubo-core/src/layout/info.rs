//! Reflection as plain data, and how it prints.

use std::string::{String, ToString};
use std::vec::Vec;
use std::{fmt, format};

use crate::describe::{Basic, Scalar};
use crate::error::Error;
use crate::gl::{self, GlContext};

/// A uniform block, as GL reports it. `Display` prints its table, padding included.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlockInfo {
    /// The block's name; `B[1]` for an element of an array of blocks.
    pub name: String,
    /// The block's index in its program.
    pub index: u32,
    /// The binding point that it reads from.
    pub binding: u32,
    /// The least size of a buffer for it. Drivers differ on whether they round this up.
    pub data_size: usize,
    /// Its active members, in the driver's order.
    pub members: Vec<MemberInfo>,
}

/// A scalar, vector or matrix in a block, or an array of them, as GL reports it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MemberInfo {
    /// Such as `scale`, `rotation[0]` or `lights[3].color`, after `Block.` if the block has an
    /// instance name.
    pub name: String,
    /// Such as `GL_FLOAT_VEC3`.
    pub gl_type: u32,
    /// The number of active elements; 1 if this is no array.
    pub array_size: usize,
    /// Bytes from the start of the block.
    pub offset: usize,
    /// Bytes between elements; 0 if this is no array.
    pub array_stride: usize,
    /// Bytes between columns, or between rows if `row_major`; 0 if this is no matrix.
    pub matrix_stride: usize,
    /// Whether this is a matrix that is stored row by row.
    pub row_major: bool,
}

impl BlockInfo {
    /// Lists every active uniform block of `program`.
    ///
    /// # Errors
    ///
    /// If the program is not linked, and always on WebGL2, where glow cannot query offsets.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn query<G: GlContext>(
        gl: &G,
        program: G::Program,
    ) -> Result<Vec<BlockInfo>, Error> {
        // SAFETY: the caller's promise.
        unsafe { gl::Program::new(gl, program) }?.blocks()
    }
}

impl fmt::Display for BlockInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        print_table(f, &self.name, self.data_size, &self.members)
    }
}

/// GL's constants for the basic types: by number of columns, then of rows.
const GL_TYPES: [(Scalar, [[u32; 4]; 4]); 5] = {
    const NONE: [u32; 4] = [0; 4];
    [
        (
            Scalar::Float,
            [
                [0x1406, 0x8B50, 0x8B51, 0x8B52],
                [0, 0x8B5A, 0x8B65, 0x8B66],
                [0, 0x8B67, 0x8B5B, 0x8B68],
                [0, 0x8B69, 0x8B6A, 0x8B5C],
            ],
        ),
        (
            Scalar::Double,
            [
                [0x140A, 0x8FFC, 0x8FFD, 0x8FFE],
                [0, 0x8F46, 0x8F49, 0x8F4A],
                [0, 0x8F4B, 0x8F47, 0x8F4C],
                [0, 0x8F4D, 0x8F4E, 0x8F48],
            ],
        ),
        (Scalar::Int, [[0x1404, 0x8B53, 0x8B54, 0x8B55], NONE, NONE, NONE]),
        (Scalar::Uint, [[0x1405, 0x8DC6, 0x8DC7, 0x8DC8], NONE, NONE, NONE]),
        (Scalar::Bool, [[0x8B56, 0x8B57, 0x8B58, 0x8B59], NONE, NONE, NONE]),
    ]
};

impl Basic {
    pub(super) fn gl_type(self) -> u32 {
        let (_, types) = GL_TYPES.iter().find(|(scalar, _)| *scalar == self.scalar).unwrap();
        types[self.columns as usize - 1][self.rows as usize - 1]
    }
}

impl MemberInfo {
    /// `None` for a type that only an extension has.
    pub(super) fn basic(&self) -> Option<Basic> {
        GL_TYPES.iter().find_map(|&(scalar, types)| {
            let index =
                types.as_flattened().iter().position(|&ty| ty != 0 && ty == self.gl_type)?;
            Some(Basic { scalar, columns: index as u8 / 4 + 1, rows: index as u8 % 4 + 1 })
        })
    }

    pub(super) fn type_name(&self) -> String {
        self.basic().map_or_else(|| format!("GL type {:#06X}", self.gl_type), |b| b.name().into())
    }

    pub(super) fn is_array(&self) -> bool {
        self.name.ends_with(']') || self.array_size > 1 || self.array_stride > 0
    }

    /// The bytes from its first scalar to the end of its last, if they can be counted.
    pub(super) fn span(&self) -> Option<usize> {
        let basic = self.basic()?;
        let (vectors, len) = match self.row_major && basic.is_matrix() {
            true => (basic.rows, basic.columns),
            false => (basic.columns, basic.rows),
        };
        let elements = self.array_size.checked_sub(1)?.checked_mul(self.array_stride)?;
        let vectors = usize::from(vectors - 1).checked_mul(self.matrix_stride)?;
        elements.checked_add(vectors)?.checked_add(usize::from(len) * basic.scalar.size())
    }
}

pub(super) fn print_table(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    size: usize,
    members: &[MemberInfo],
) -> fmt::Result {
    let padding = |f: &mut fmt::Formatter<'_>, start: Option<usize>, end: usize| match start {
        Some(start) if start < end => write!(f, "\n{start:>8} {:>6}  (padding)", end - start),
        _ => Ok(()),
    };
    let mut members: Vec<&MemberInfo> = members.iter().collect();
    members.sort_by_key(|member| member.offset);
    write!(f, "{name}: {size} bytes\n  offset  bytes  type          member")?;
    let mut end = Some(0);
    for member in members {
        padding(f, end, member.offset)?;
        let mut ty = member.type_name();
        if member.is_array() {
            ty += &format!("[{}]", member.array_size);
        }
        let bytes = member.span().map_or("?".into(), |span| span.to_string());
        let name = member.name.strip_suffix("[0]").unwrap_or(&member.name);
        write!(f, "\n{:>8} {bytes:>6}  {ty:<12}  {name}", member.offset)?;
        if member.is_array() {
            write!(f, ", array stride {}", member.array_stride)?;
        }
        if member.matrix_stride > 0 {
            let axis = if member.row_major { "row" } else { "column" };
            write!(f, ", {axis} stride {}", member.matrix_stride)?;
        }
        end = member.span().map(|span| member.offset.saturating_add(span).max(end.unwrap_or(0)));
    }
    padding(f, end, size)
}
