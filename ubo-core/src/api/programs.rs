//! Layouts from a program, and checks of a layout against one.

use std::format;
use std::vec::Vec;

use super::Layout;
use crate::error::Error;
use crate::gl::{GlContext, Program};
use crate::model::{BlockKind, round_up};
use crate::pack::{Derived, type_of};
use crate::reflect::{self, BlockInfo, Compared, OffsetSource, Report};

impl BlockInfo {
    /// Lists every active uniform block of `program`.
    ///
    /// # Errors
    ///
    /// If the program is not linked, and always on WebGL2, where glow cannot query offsets.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn query<G: GlContext>(
        gl: &G,
        program: G::Program,
    ) -> Result<Vec<BlockInfo>, Error> {
        // SAFETY: the caller's promise.
        unsafe { Program::new(gl, program, BlockKind::Uniform) }?.uniform_blocks()
    }
}

impl<T: Derived> Layout<T> {
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub(super) unsafe fn query<G: GlContext>(
        gl: &G,
        program: G::Program,
        name: &str,
    ) -> Result<Self, Error> {
        // SAFETY: the caller's promise.
        let program = unsafe { Program::new(gl, program, T::__UBO_OPTIONS.kind) }?;
        let (_, report) = program.report(name, type_of::<T>())?;
        let layout = Self::from_report(&report)?;
        layout.check_web_size(&report).map(|()| layout)
    }

    /// Checks that bytes which are written with this layout are right for the block of this name in
    /// `program`. Use it where the shader says `binding = ...`, so that nothing needs attaching.
    ///
    /// On WebGL2, a layout from `from_source` is compared by names, types, lengths and size alone.
    ///
    /// ```
    /// # extern crate glow_018 as glow;
    /// use ubo_core::{Error, Layout, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// struct Camera { view: [[f32; 4]; 4] }
    ///
    /// unsafe fn share(gl: &glow::Context, [lit, shadow]: [glow::Program; 2]) -> Result<(), Error> {
    ///     let layout = Layout::<Camera>::fixed();
    ///     unsafe {
    ///         layout.check(gl, lit)?; // This one says `binding = 2`.
    ///         layout.attach(gl, shadow, 2) // This one does not.
    ///     }
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// As for `bind_layout`, and a mismatch if the program places a member elsewhere. For a storage
    /// block it is [`Unsupported`](crate::ErrorKind::Unsupported) through glow: pass a `RawGl`.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn check<G: GlContext>(&self, gl: &G, program: G::Program) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        self.check_in(&unsafe { Program::new(gl, program, T::__UBO_OPTIONS.kind) }?).map(drop)
    }

    /// Does what [`check`](Self::check) does, and then has the block read from the binding point
    /// `binding` (`glUniformBlockBinding` or `glShaderStorageBlockBinding`).
    ///
    /// # Errors
    ///
    /// As for `check`, and [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if there is no such
    /// binding point. OpenGL ES cannot change a storage block's binding, so there any other than the
    /// shader's own is [`Unsupported`](crate::ErrorKind::Unsupported).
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
        // SAFETY: the caller's promise.
        let program = unsafe { Program::new(gl, program, T::__UBO_OPTIONS.kind) }?;
        let (index, report) = self.check_in(&program)?;
        program.set_binding(index, &report, binding)
    }

    fn check_in(&self, program: &Program<'_>) -> Result<(u32, Report), Error> {
        let (index, report) = program.report(self.name(), type_of::<T>())?;
        let theirs = Self::from_report(&report)?;
        // The text knows the order of the members better than WebGL2's report does.
        if report.source == OffsetSource::NamesOnly && self.about.is_from_text {
            self.check_against(&theirs, &report.label, Compared::Lengths)?;
            theirs.check_against(self, &report.label, Compared::Lengths)?;
            self.check_web_size(&report)?;
        } else {
            theirs.check_web_size(&report)?;
            self.check_against(&theirs, &report.label, Compared::Offsets)?;
        }
        Ok((index, report))
    }

    /// The size is the only sign of another order or major axis that WebGL2 gives.
    fn check_web_size(&self, report: &Report) -> Result<(), Error> {
        let ours = self.size();
        let theirs = round_up(report.data_size, 16);
        let difference = (report.source == OffsetSource::NamesOnly && ours != theirs).then(|| {
            format!(
                "the layout takes {ours} bytes, but the block takes {theirs}: on WebGL2 the fields must \
                 have the shader's order and major axes, or the layout must come from this program's \
                 text, through `Layout::from_source`"
            )
        });
        reflect::mismatch(type_of::<T>(), &report.label, difference.as_slice())
    }
}
