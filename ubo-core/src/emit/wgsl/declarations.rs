//! [`Wgsl`], the public builder of WGSL declarations. Each call notes a struct's description, with
//! an address space, a group and a binding. Nothing is checked until `finish`, which has
//! `writer.rs` spell them all out.

#![forbid(unsafe_code)]

use std::string::String;
use std::vec::Vec;

use super::writer::{self, VariableToDeclare};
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
    variables: Vec<VariableToDeclare>,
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
    ///
    /// ```
    /// use ubo_core::{StorageBlock, Wgsl};
    ///
    /// #[derive(StorageBlock)]
    /// #[ubo(layout = "wgsl")]
    /// struct Samples { values: Vec<f32> }
    ///
    /// let text = Wgsl::new().storage::<Samples>(0, 1).finish()?;
    /// assert!(text.ends_with("@group(0) @binding(1) var<storage, read> samples: Samples;\n"));
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn storage<T: StorageBlock>(self, group: u32, binding: u32) -> Wgsl {
        self.variable::<T>("storage, read", group, binding)
    }

    /// Adds a `var<storage, read_write>`.
    ///
    /// ```
    /// use ubo_core::{StorageBlock, Wgsl};
    ///
    /// #[derive(StorageBlock)]
    /// #[ubo(layout = "wgsl")]
    /// struct Totals { hits: u32 }
    ///
    /// let text = Wgsl::new().storage_mut::<Totals>(0, 2).finish()?;
    /// assert!(text.ends_with("@group(0) @binding(2) var<storage, read_write> totals: Totals;\n"));
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn storage_mut<T: StorageBlock>(self, group: u32, binding: u32) -> Wgsl {
        self.variable::<T>("storage, read_write", group, binding)
    }

    fn variable<T: Derived>(mut self, space: &'static str, group: u32, binding: u32) -> Wgsl {
        self.variables.push(VariableToDeclare {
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
