//! `Layout::from_source`, which gives a struct's layout from GLSL in one call: it reads the text,
//! and matches the struct with the block of its name. It is here and not with the rest of `Layout`
//! because `layout` may not import `shaders`.

#![forbid(unsafe_code)]

use super::blocks::ShaderBlocks;
use crate::error::Error;
use crate::layout::Layout;
use crate::pack::Derived;

impl<T: Derived> Layout<T> {
    /// Works the layout out from the text that goes to `glShaderSource`, with no GL. Needs the
    /// feature `glsl`.
    ///
    /// Members are matched by name, as by `bind_layout`, so their order is the shader's. The block
    /// must have a constant layout in the text; on the web, one with no qualifier is std140. This
    /// gives exact layouts for storage blocks, which glow cannot ask about.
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
    /// [`BlockNotFound`](crate::ErrorKind::BlockNotFound), a
    /// [`Mismatch`](crate::ErrorKind::Mismatch) with line numbers,
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if only a driver knows the offsets, or
    /// [`InvalidSource`](crate::ErrorKind::InvalidSource) if the text cannot be read or does not
    /// settle what the block holds. It opens no file, so `#include "x"` is such an error.
    pub fn from_source(source: &str) -> Result<Self, Error> {
        ShaderBlocks::from_glsl(source)?.layout()
    }
}
