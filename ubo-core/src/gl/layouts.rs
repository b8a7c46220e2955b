//! The methods of `BlockInfo`, `Layout` and `Schema` that need a linked program. They are here
//! because the modules of those types know nothing of GL.
//!
//! They work in two directions. `query` asks the driver for a block's offsets, and makes a layout
//! of them. `check` and `attach` take a layout or a schema that exists, and make sure that the
//! program's block has the same offsets.

use std::vec::Vec;

use super::contents::BufferContents;
use super::context::GlContext;
use super::program::LinkedProgram;
use crate::error::Error;
use crate::layout::Layout;
use crate::pack::{Derived, type_of};
use crate::schema::{BlockInfo, Record, Schema, check_binding};
use ubo_layout::BlockKind;

impl BlockInfo {
    /// Lists every active uniform block of `program`.
    ///
    /// ```
    /// use ubo_core::{BlockInfo, Error};
    ///
    /// unsafe fn print_offsets(gl: &glow::Context, program: glow::Program) -> Result<(), Error> {
    ///     for block in unsafe { BlockInfo::query(gl, program) }? {
    ///         for member in &block.members {
    ///             println!("{}: {} is at {}", block.name, member.name, member.offset);
    ///         }
    ///     }
    ///     Ok(())
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// If the program is not linked, or the context is lost.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn query<G: GlContext>(
        gl: &G,
        program: G::Program,
    ) -> Result<Vec<BlockInfo>, Error> {
        let list = |program: &LinkedProgram<'_>| {
            let info = |index| program.uniform_block(index, program.block_name(index)?);
            program.blocks().map(info).collect()
        };
        // SAFETY: the caller promises that the context is current and that the program is its own.
        unsafe { LinkedProgram::with(gl, program, BlockKind::Uniform, list) }
    }
}

impl<T: Derived> Layout<T> {
    /// Asks the driver for the layout of the block `name`. With no `name`, the block is found by
    /// the struct's name or an alias, and is made to read the struct's `binding`, if there is one.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub(crate) unsafe fn query<G: GlContext>(
        gl: &G,
        program: G::Program,
        name: Option<&str>,
    ) -> Result<Self, Error> {
        let find = |program: &LinkedProgram<'_>| Self::found_in(program, name);
        // SAFETY: the caller promises that the context is current and that the program is its own.
        unsafe { LinkedProgram::with(gl, program, T::__UBO_OPTIONS.kind, find) }
    }

    /// Does the work of [`query`](Self::query), once the program is known to be linked.
    fn found_in(program: &LinkedProgram<'_>, name: Option<&str>) -> Result<Self, Error> {
        let fields = Record::of(type_of::<T>());
        let names = name.map_or_else(Self::own_names, |name| std::vec![name]);
        let (index, report) = program.find(&names, &fields)?;
        let mut layout = Self::from_report(&report, &fields)?;

        // The struct's `binding` is for its own block, and not for one that the caller names.
        let (None, Some(wanted)) = (name, T::__UBO_OPTIONS.binding) else { return Ok(layout) };
        let current = program.binding(index);
        check_binding(layout.name(), wanted, current, "bind_layout_named")?;
        if current != wanted {
            program.set_binding(index, layout.name(), wanted)?;
        }
        layout.about.head.binding = Some(wanted);
        Ok(layout)
    }

    /// The struct's name, and then its aliases.
    fn own_names<'a>() -> Vec<&'a str> {
        [&[type_of::<T>().name()], T::__UBO_OPTIONS.aliases].concat()
    }

    /// Checks that bytes which are written with this layout are right for the block of this name in
    /// `program`. Use it where the shader says `binding = ...`, so that nothing needs attaching.
    ///
    /// ```
    /// use ubo_core::{Error, Layout, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// struct Camera { view: [[f32; 4]; 4] }
    ///
    /// unsafe fn share(gl: &glow::Context, programs: [glow::Program; 2]) -> Result<(), Error> {
    ///     let (layout, [lit, shadow]) = (Layout::<Camera>::std140(), programs);
    ///     unsafe {
    ///         layout.check(gl, lit)?; // This one says `binding = 2`.
    ///         layout.attach(gl, shadow, 2) // This one does not.
    ///     }
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `bind_layout`, and a mismatch if the program places a member elsewhere. If the
    /// struct says `binding = 2`, it is a mismatch too that the block reads another point than 2,
    /// or than 0, where every block starts. For a storage block it is
    /// [`Unsupported`](crate::ErrorKind::Unsupported) through glow: pass a `RawGl`.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn check<G: GlContext>(&self, gl: &G, program: G::Program) -> Result<(), Error> {
        let check = |program: &LinkedProgram<'_>| {
            let current = program.binding(self.check_in(program)?);
            // The struct's `binding` says nothing of a block that is not its own.
            match T::__UBO_OPTIONS.binding.filter(|_| Self::own_names().contains(&self.name())) {
                Some(wanted) => check_binding(self.name(), wanted, current, "attach"),
                None => Ok(()),
            }
        };
        // SAFETY: the caller promises that the context is current and that the program is its own.
        unsafe { LinkedProgram::with(gl, program, T::__UBO_OPTIONS.kind, check) }
    }

    /// Does what [`check`](Self::check) does, and then has the block read from the binding point
    /// `binding` (`glUniformBlockBinding` or `glShaderStorageBlockBinding`). The example of `check`
    /// shows both.
    ///
    /// # Errors
    ///
    /// Those of `check` but for the struct's `binding`, and
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if there is no such binding point. OpenGL
    /// ES cannot change a storage block's binding, so there any other than the shader's own is
    /// [`Unsupported`](crate::ErrorKind::Unsupported).
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn attach<G: GlContext>(
        &self,
        gl: &G,
        program: G::Program,
        binding: u32,
    ) -> Result<(), Error> {
        let attach = |program: &LinkedProgram<'_>| {
            program.set_binding(self.check_in(program)?, self.name(), binding)
        };
        // SAFETY: the caller promises that the context is current and that the program is its own.
        unsafe { LinkedProgram::with(gl, program, T::__UBO_OPTIONS.kind, attach) }
    }

    /// Finds this layout's block in `program`, checks that its offsets are this layout's, and gives
    /// its index.
    fn check_in(&self, program: &LinkedProgram<'_>) -> Result<u32, Error> {
        let contents = BufferContents::of_layout(self);
        // A layout that was found by one of the struct's names serves a block of any of them.
        let mut names = Self::own_names();
        match names.iter().position(|&name| name == self.name()) {
            Some(index) => names.swap(0, index),
            None => names = std::vec![self.name()],
        }

        let (index, report) = program.find(&names, &contents.fields)?;
        contents.check(&report, |block| Some(self.cure(block)))?;
        Ok(index)
    }
}

impl Schema {
    /// Checks that the block of this name in `program` has this schema's members at the same
    /// offsets, and has it read from the binding point `binding`.
    ///
    /// ```
    /// use ubo_core::{Error, ShaderBlocks};
    ///
    /// /// Makes sure that one buffer at point 1 can serve the block `Material` of both programs.
    /// unsafe fn share(gl: &glow::Context, programs: [glow::Program; 2]) -> Result<(), Error> {
    ///     let schema = unsafe { ShaderBlocks::query(gl, programs[0]) }?.get("Material")?;
    ///     for program in programs {
    ///         unsafe { schema.attach(gl, program, 1) }?;
    ///     }
    ///     Ok(())
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Layout::attach`].
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn attach<G: GlContext>(
        &self,
        gl: &G,
        program: G::Program,
        binding: u32,
    ) -> Result<(), Error> {
        const CURE: &str =
            "take the schema from this program, or declare the block in the same way in each";
        let attach = |program: &LinkedProgram<'_>| {
            let (index, report) = program.find(&[self.name()], self.record())?;
            BufferContents::of_schema(self).check(&report, |_| Some(CURE.into()))?;
            program.set_binding(index, self.name(), binding)
        };
        // SAFETY: the caller promises that the context is current and that the program is its own.
        unsafe { LinkedProgram::with(gl, program, self.kind(), attach) }
    }
}
