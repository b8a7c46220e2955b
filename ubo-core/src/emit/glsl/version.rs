//! [`GlslVersion`], and which versions have each feature that a declaration may need. A feature is
//! a constant such as [`STORAGE_BLOCKS`]. The writer calls `require` before it uses one, so the
//! user gets an error that names the version to use, and not a shader that fails to compile.

use std::format;

use crate::error::{Error, ErrorKind};

/// A version of GLSL, with the number of its `#version` line. [`Glsl`](crate::Glsl) writes only
/// what that version can say:
///
/// | a block with | needs `Core` | or `Es` |
/// | --- | --- | --- |
/// | anything at all | 140 | 300 |
/// | `instance` | 150 | 300 |
/// | doubles or 64-bit integers | 400 | none has them |
/// | `binding`, which is left out otherwise | 420 | 310 |
/// | `buffer`, or arrays of arrays | 430 | 310 |
/// | `offset` or `align` | 440 | none has them |
/// | Vulkan's `set`, `push_constant`, `scalar`, or std430 on a uniform block | 450 | 320 |
/// | 8-bit and 16-bit types | 450 | 320 |
///
/// ```
/// use ubo_core::{Glsl, GlslVersion, UniformBlock};
///
/// #[derive(UniformBlock)]
/// struct Clock { seconds: f64 }
///
/// assert!(Glsl::new(GlslVersion::Core(410)).uniform::<Clock>().finish().is_ok());
/// assert!(Glsl::new(GlslVersion::Es(300)).uniform::<Clock>().finish().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GlslVersion {
    /// Desktop GLSL: 140, 150, 330, or 400 to 460.
    Core(u32),
    /// GLSL ES: 300 (which is WebGL2's), 310 or 320.
    Es(u32),
}

/// The first desktop version that has a feature, and the first ES version, if any has it.
#[derive(Clone, Copy)]
pub(super) struct Since(u32, Option<u32>);

pub(super) const INSTANCE_NAMES: Since = Since(150, Some(300));
pub(super) const DOUBLES: Since = Since(400, None);
/// 64-bit integers, which take the extension `GL_ARB_gpu_shader_int64` too.
pub(super) const LONG_INTEGERS: Since = Since(400, None);
pub(super) const BINDINGS: Since = Since(420, Some(310));
pub(super) const ARRAYS_OF_ARRAYS: Since = Since(430, Some(310));
pub(super) const STORAGE_BLOCKS: Since = Since(430, Some(310));
/// The qualifiers `offset` and `align` on a member.
pub(super) const OFFSETS: Since = Since(440, None);
/// What only Vulkan's GLSL has: `set`, `push_constant`, its layouts, and 8-bit and 16-bit types.
pub(super) const VULKAN: Since = Since(450, Some(320));

impl GlslVersion {
    /// Fails unless this is a version that exists and has uniform blocks.
    pub(super) fn check(self) -> Result<(), Error> {
        match self {
            Self::Core(140 | 150 | 330 | 400 | 410 | 420 | 430 | 440 | 450 | 460)
            | Self::Es(300 | 310 | 320) => Ok(()),
            _ => {
                let message = format!(
                    "`{self:?}` is no version of GLSL with uniform blocks: use `Core` with 140, \
                     150, 330 or 400 to 460, or `Es` with 300, 310 or 320"
                );
                Err(Error::new(ErrorKind::Unsupported, message))
            }
        }
    }

    pub(super) fn is_es(self) -> bool {
        matches!(self, Self::Es(_))
    }

    pub(super) fn has(self, Since(core, es): Since) -> bool {
        match self {
            Self::Core(number) => number >= core,
            Self::Es(number) => es.is_some_and(|es| number >= es),
        }
    }

    /// Fails if this version lacks a feature. For the error, `subject` says what needs the feature,
    /// and `otherwise` how to do without it.
    pub(super) fn require(self, since: Since, subject: &str, otherwise: &str) -> Result<(), Error> {
        if self.has(since) {
            return Ok(());
        }
        let enough = match since {
            Since(_, Some(es)) if self.is_es() => Self::Es(es),
            Since(core, _) => Self::Core(core),
        };
        let message = format!(
            "{subject}, which `{self:?}` lacks: use `GlslVersion::{enough:?}` or later, or \
             {otherwise}"
        );
        Err(Error::new(ErrorKind::Unsupported, message))
    }
}
