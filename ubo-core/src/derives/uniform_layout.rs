//! The layouts that only a uniform block has.

use ubo_layout::{Rules, Standard};

use super::traits::{Std140, UniformBlock};
use crate::error::Error;
use crate::layout::Layout;
use crate::pack::type_of;
use crate::schema::{BlockInfo, Record, Report};

impl<T: UniformBlock> Layout<T> {
    /// The std140 layout of a uniform block, with no GL. Unlike [`fixed`](Self::fixed), it takes
    /// your word for the layout of a struct that states none.
    pub fn std140() -> Self
    where
        T: Std140,
    {
        let () = T::__UBO_FITS;
        const { Rules::STD140.block_size(type_of::<T>()) };
        Self::by_standard(Standard::Std140).expect("the size was checked while compiling")
    }

    /// Matches `T` with a uniform block of any name, with no GL.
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
