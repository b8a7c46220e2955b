//! The two constructors of `Layout` that are only for uniform blocks: `std140`, which works the
//! offsets out by that standard's rules, and `from_info`, which takes them from a table that the
//! user has. They are here because their bounds name traits that `layout` cannot import.

use ubo_layout::{Rules, Standard};

use super::traits::{Std140, UniformBlock};
use crate::error::Error;
use crate::layout::Layout;
use crate::pack::type_of;
use crate::schema::{BlockInfo, Record, Report};

impl<T: UniformBlock> Layout<T> {
    /// The std140 layout of a uniform block, with no GL.
    ///
    /// If the struct has no `layout` option, this takes your word that the shader says
    /// `layout(std140)`, which [`fixed`](Self::fixed) does not.
    ///
    /// ```
    /// use ubo_core::{Layout, UniformBlock, field};
    ///
    /// #[derive(UniformBlock)]
    /// struct Fog { density: f32, color: [f32; 3] }
    ///
    /// let layout = Layout::<Fog>::std140();
    /// assert_eq!(layout.offset_of(field!(Fog, color))?, 16);
    /// assert_eq!(layout.size(), 32);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn std140() -> Self
    where
        T: Std140,
    {
        // These two constants fail to compile if the offsets are known to be wrong for the struct's
        // shader, or if the block is too large.
        let () = T::__UBO_FITS;
        const { Rules::STD140.block_size(type_of::<T>()) };
        Self::by_standard(Standard::Std140).expect("the size was checked while compiling")
    }

    /// Matches `T` with the uniform block that `info` describes, whatever that block is called. It
    /// needs no GL, so `info` may come from your own queries or from a file.
    ///
    /// ```
    /// use ubo_core::{BlockInfo, Layout, MemberInfo, UniformBlock, field};
    ///
    /// #[derive(UniformBlock)]
    /// struct Fog { density: f32 }
    ///
    /// let name = "density".into();
    /// let float = MemberInfo { gl_type: glow::FLOAT, array_size: 1, ..Default::default() };
    /// let density = MemberInfo { name, offset: 8, ..float };
    /// let info = BlockInfo { data_size: 12, members: vec![density], ..Default::default() };
    /// assert_eq!(Layout::from_info(&info)?.offset_of(field!(Fog, density))?, 8);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A [`Mismatch`](crate::ErrorKind::Mismatch) that lists every difference, or
    /// [`InvalidTable`](crate::ErrorKind::InvalidTable) if members overlap or run past `data_size`.
    pub fn from_info(info: &BlockInfo) -> Result<Self, Error> {
        Self::from_report(&Report::uniform(info.clone()), &Record::of(type_of::<T>()))
    }
}
