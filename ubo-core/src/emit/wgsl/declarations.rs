//! WGSL declarations from derived structs.

#![forbid(unsafe_code)]

use std::string::String;
use std::vec::Vec;

use super::writer::{self, Variable};
use crate::derives::{StorageBlock, UniformBlock};
use crate::error::Error;
use crate::pack::{Derived, type_of};

/// Writes the WGSL declarations of blocks with `layout = "wgsl"`, so that a shader need not repeat
/// them. Each variable is named by the struct's `instance`, or else by its name in snake case.
///
/// ```
/// use ubo_core::{UniformBlock, Wgsl};
///
/// #[derive(UniformBlock)]
/// #[ubo(layout = "wgsl")]
/// struct Fog { color: [f32; 3], on: bool }
///
/// assert_eq!(
///     Wgsl::new().uniform::<Fog>(0, 1).finish()?,
///     "struct Fog {\n    color: vec3<f32>,\n    on: u32,\n}\n\n\
///      @group(0) @binding(1) var<uniform> fog: Fog;\n",
/// );
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "call `finish` to get the text"]
pub struct Wgsl {
    variables: Vec<Variable>,
}

impl Wgsl {
    /// Starts with no blocks.
    pub fn new() -> Wgsl {
        Wgsl::default()
    }

    /// Adds a `var<uniform>`. A `push_constant` struct is a `var<immediate>`, which has no group or
    /// binding.
    pub fn uniform<T: UniformBlock>(self, group: u32, binding: u32) -> Wgsl {
        self.variable::<T>("uniform", group, binding)
    }

    /// Adds a `var<storage, read>`.
    pub fn storage<T: StorageBlock>(self, group: u32, binding: u32) -> Wgsl {
        self.variable::<T>("storage, read", group, binding)
    }

    /// Adds a `var<storage, read_write>`.
    pub fn storage_mut<T: StorageBlock>(self, group: u32, binding: u32) -> Wgsl {
        self.variable::<T>("storage, read_write", group, binding)
    }

    fn variable<T: Derived>(mut self, space: &'static str, group: u32, binding: u32) -> Wgsl {
        self.variables.push(Variable {
            ty: type_of::<T>(),
            options: T::__UBO_OPTIONS,
            space,
            group,
            binding,
        });
        self
    }

    /// The declarations, each struct once. With an `f16`, the text starts with `enable f16;`, so
    /// put it before the rest of the shader.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) for another layout, or a type that WGSL
    /// lacks, [`InvalidName`](crate::ErrorKind::InvalidName) for a name that is reserved or taken
    /// twice, and [`Mismatch`](crate::ErrorKind::Mismatch) if a struct with the option `set` is
    /// given another group or binding than its own.
    pub fn finish(self) -> Result<String, Error> {
        writer::write(&self.variables)
    }
}
