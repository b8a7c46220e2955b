//! A block in the flat form in which GL reports it: a [`BlockInfo`], with a [`MemberInfo`] for each
//! name such as `lights[3].color`. These are plain public data, so users can read them, and can
//! fill them in from reflection of their own. `sources/report.rs` turns them into a schema, and
//! `listing.rs` goes the other way.

use std::string::String;
use std::vec::Vec;

use ubo_layout::{Basic, Shape};

/// A uniform block, as GL reports it. `Display` prints its table, padding included.
///
/// ```
/// use ubo_core::{BlockInfo, Error};
///
/// /// The context must be current, and the program its own.
/// unsafe fn print_blocks(gl: &glow::Context, program: glow::Program) -> Result<(), Error> {
///     for block in unsafe { BlockInfo::query(gl, program) }? {
///         println!("{block}");
///     }
///     Ok(())
/// }
/// ```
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
    /// GL's constant for the type, such as `GL_FLOAT_VEC3`.
    pub gl_type: u32,
    /// The number of active elements; 1 if this is no array, and 0 if its length is set at run
    /// time.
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

impl MemberInfo {
    /// The member's type without its array length, or `None` if no Rust type stands for it.
    pub(super) fn basic(&self) -> Option<Basic> {
        Basic::from_gl_type(self.gl_type)
    }

    /// The type's name in GLSL, such as `vec3`, with no array length. A bindless sampler or image
    /// is `handle`.
    ///
    /// ```
    /// use ubo_core::Schema;
    ///
    /// let schema = Schema::std140("Sky").typed("colors", "vec3[4]").finish()?;
    /// let colors = &schema.members()[0];
    /// assert_eq!((&*colors.name, colors.array_size), ("colors[0]", 4));
    /// assert_eq!(colors.type_name(), "vec3");
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    #[must_use]
    pub fn type_name(&self) -> String {
        ubo_reflect::Declared::from_gl_type(self.gl_type).name(ubo_layout::Language::Glsl)
    }

    /// Whether this is an array. Any one sign is enough, since some drivers leave the `[0]` out.
    pub(crate) fn is_array(&self) -> bool {
        self.name.ends_with(']') || self.array_size > 1 || self.array_stride > 0
    }

    /// The bytes from the member's first scalar to the end of its last, or `None` if its type is
    /// not known. A run-time array has 0, and a sum that would overflow is `usize::MAX`.
    pub(super) fn span(&self) -> Option<usize> {
        let basic = self.basic()?;
        let element_span = Shape::of(basic, self.matrix_stride, self.row_major).span(basic);
        let Some(last_index) = self.array_size.checked_sub(1) else { return Some(0) };
        Some(last_index.saturating_mul(self.array_stride).saturating_add(element_span))
    }
}
