//! Layouts from a program, and checks of a layout against one.

use std::vec::Vec;

use super::contents::Contents;
use super::context::GlContext;
use super::program::Program;
use crate::error::Error;
use crate::layout::Layout;
use crate::pack::{Derived, type_of};
use crate::schema::{BlockInfo, Record, Schema, check_binding};
use ubo_layout::BlockKind;

impl BlockInfo {
    /// Lists every active uniform block of `program`.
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
        let list = |program: &Program<'_>| {
            let info = |index| program.uniform_block(index, program.block_name(index)?);
            program.blocks().map(info).collect()
        };
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { Program::with(gl, program, BlockKind::Uniform, list) }
    }
}

impl<T: Derived> Layout<T> {
    /// The layout of the block `name`. With no `name`, the struct's own names find the block, and
    /// it reads the struct's `binding` afterwards.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub(crate) unsafe fn query<G: GlContext>(
        gl: &G,
        program: G::Program,
        name: Option<&str>,
    ) -> Result<Self, Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { Program::with(gl, program, T::__UBO_OPTIONS.kind, |it| Self::found_in(it, name)) }
    }

    fn found_in(program: &Program<'_>, name: Option<&str>) -> Result<Self, Error> {
        let fields = Record::of(type_of::<T>());
        let names = name.map_or_else(Self::own_names, |name| std::vec![name]);
        let (index, report) = program.find(&names, &fields)?;
        let mut layout = Self::from_report(&report, &fields)?;
        let (None, Some(ours)) = (name, T::__UBO_OPTIONS.binding) else { return Ok(layout) };
        let theirs = program.binding(index);
        check_binding(layout.name(), ours, theirs, "bind_layout_named")?;
        if theirs != ours {
            program.set_binding(index, layout.name(), ours)?;
        }
        layout.about.head.binding = Some(ours);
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
        let check = |program: &Program<'_>| {
            let theirs = program.binding(self.check_in(program)?);
            // The struct's `binding` says nothing of a block that is not its own.
            match T::__UBO_OPTIONS.binding.filter(|_| Self::own_names().contains(&self.name())) {
                Some(ours) => check_binding(self.name(), ours, theirs, "attach"),
                None => Ok(()),
            }
        };
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { Program::with(gl, program, T::__UBO_OPTIONS.kind, check) }
    }

    /// Does what [`check`](Self::check) does, and then has the block read from the binding point
    /// `binding` (`glUniformBlockBinding` or `glShaderStorageBlockBinding`).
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
        let attach = |program: &Program<'_>| {
            program.set_binding(self.check_in(program)?, self.name(), binding)
        };
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { Program::with(gl, program, T::__UBO_OPTIONS.kind, attach) }
    }

    /// Gives the block's index.
    fn check_in(&self, program: &Program<'_>) -> Result<u32, Error> {
        let contents = Contents::of_layout(self);
        // A layout that was found by one of the struct's names serves a block of any of them.
        let mut names = Self::own_names();
        match names.iter().position(|&name| name == self.name()) {
            Some(index) => names.swap(0, index),
            None => names = std::vec![self.name()],
        }
        let (index, report) = program.find(&names, &contents.fields)?;
        contents.check(&report, |theirs| Some(self.cure(theirs)))?;
        Ok(index)
    }
}

impl Schema {
    /// Checks that the block of this name in `program` has this schema's members at the same
    /// places, and has it read from the binding point `binding`.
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
        let attach = |program: &Program<'_>| {
            let (index, report) = program.find(&[self.name()], self.record())?;
            Contents::of_schema(self).check(&report, |_| Some(CURE.into()))?;
            program.set_binding(index, self.name(), binding)
        };
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { Program::with(gl, program, self.kind(), attach) }
    }
}
