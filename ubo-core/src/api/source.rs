//! Layouts from a shader's text, and checks of a struct against it.

#![forbid(unsafe_code)]

use std::format;

use super::Layout;
use crate::error::{Error, ErrorKind};
use crate::pack::{Derived, type_of};
use crate::reflect::{Compared, Declaration, mismatch, read_source};

impl<T: Derived> Layout<T> {
    /// Works the layout out from the text that goes to `glShaderSource`, with no GL. Needs the
    /// feature `glsl`.
    ///
    /// Members are matched by name, as by `bind_layout`, so their order is the shader's. The block
    /// must be std140 or std430 in the text; on the web, one with no qualifier is std140. This gives
    /// exact layouts where glow cannot ask for them: on WebGL2, and for storage blocks.
    ///
    /// ```
    /// use ubo_core::{Layout, UniformBlock, field};
    ///
    /// #[derive(UniformBlock)]
    /// struct Sky { zenith: [f32; 4], horizon: [f32; 4] }
    ///
    /// let layout = Layout::from_source("layout(std140) uniform Sky { vec4 horizon, zenith; };")?;
    /// assert_eq!(layout.offset_of(field!(Sky, zenith))?, 16);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`BlockNotFound`](ErrorKind::BlockNotFound), a [`Mismatch`](ErrorKind::Mismatch) with line
    /// numbers, [`Unsupported`](ErrorKind::Unsupported) if only a driver knows the offsets, or
    /// [`InvalidSource`](ErrorKind::InvalidSource) if the text cannot be read or leaves the block in
    /// doubt. It opens no file, so `#include "x"` is such an error.
    pub fn from_source(source: &str) -> Result<Self, Error> {
        let mut first: Option<Layout<T>> = None;
        for Declaration { report, unknown } in declarations::<T>(source)? {
            if let Some(why) = unknown {
                let message = format!(
                    "{} {why}, so only a driver knows its offsets: call `bind_layout`, or write \
                     `layout(std140)` in the shader",
                    report.label.describe()
                );
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            let layout = Layout::from_report(&report)?;
            match &first {
                Some(first) => first.check_against(&layout, &report.label, Compared::Offsets)?,
                None => first = Some(layout),
            }
        }
        Ok(first.expect("a block that is found has a declaration"))
    }
}

fn declarations<T: Derived>(source: &str) -> Result<std::vec::Vec<Declaration>, Error> {
    read_source(source, type_of::<T>().name(), T::__UBO_OPTIONS.kind)
}

pub(super) fn check<T: Derived>(source: &str) -> Result<(), Error> {
    let declarations = declarations::<T>(source)?;
    let qualifier = T::__UBO_OPTIONS.layout;
    let constant = qualifier.standard().map(Layout::<T>::by_standard).transpose()?;
    declarations.into_iter().try_for_each(|Declaration { report, unknown }| {
        let theirs = Layout::from_report(&report)?;
        match (&constant, unknown) {
            (None, _) => Ok(()),
            (Some(ours), None) => ours.check_against(&theirs, &report.label, Compared::Offsets),
            (Some(_), Some(why)) => {
                let word = qualifier.word();
                let difference = format!(
                    "the struct is {word}, but the block {why}, so the driver picks its offsets: write \
                     `layout({word})` in the shader, or add `#[ubo(layout = \"shared\")]` and write \
                     through `bind_layout`"
                );
                mismatch(type_of::<T>(), &report.label, &[difference])
            }
        }
    })
}
