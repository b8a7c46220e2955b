//! Layouts from a program, and checks of a layout against one.

use std::format;
use std::vec::Vec;

use crate::error::Error;
use crate::gl::{GlContext, Program};
use crate::layout::Layout;
use crate::pack::{Derived, type_of};
use crate::schema::{self, BlockInfo, Compared, Host, OffsetSource, Record, Report, Schema};
use ubo_layout::{BlockKind, round_up};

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
    pub(crate) unsafe fn query<G: GlContext>(
        gl: &G,
        program: G::Program,
        name: &str,
    ) -> Result<Self, Error> {
        // SAFETY: the caller's promise.
        let program = unsafe { Program::new(gl, program, T::__UBO_OPTIONS.kind) }?;
        let fields = Record::of(type_of::<T>());
        let (_, report) = program.report(name, &fields)?;
        let layout = Self::from_report(&report, &fields)?;
        check_web_size(layout.size(), &fields.name, &report).map(|()| layout)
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
        let fields = &Record::of(type_of::<T>());
        let (index, report) = program.report(self.name(), fields)?;
        let theirs = Self::from_report(&report, fields)?;
        let label = theirs.about.source.as_ref().unwrap_or_else(|| theirs.own_schema());
        // The text knows the order of the members better than WebGL2's report does.
        if report.head.source == OffsetSource::NamesOnly
            && self.about.head.source == OffsetSource::Shader
        {
            self.check_against(&theirs, fields, label, Compared::Lengths)?;
            theirs.check_against(self, fields, label, Compared::Lengths)?;
            check_web_size(self.size(), &fields.name, &report)?;
        } else {
            check_web_size(theirs.size(), &fields.name, &report)?;
            self.check_against(&theirs, fields, label, Compared::Offsets)?;
        }
        Ok((index, report))
    }
}

impl Schema {
    /// Checks that the block of this name in `program` has this schema's members at the same places, and
    /// has it read from the binding point `binding`. On WebGL2 it compares names, types, lengths and size.
    ///
    /// # Errors
    ///
    /// As for [`Layout::attach`].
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
        let program = unsafe { Program::new(gl, program, self.kind()) }?;
        let (index, report) = program.report(self.name(), self.record())?;
        let host = Host {
            name: self.name(),
            record: self.record(),
            allow_inactive: self.head().allow_inactive,
        };
        let (theirs, root) = report.matched(host, self.head().has_prefix)?;
        let theirs = theirs.usable()?;
        let by = if report.head.source == OffsetSource::NamesOnly {
            Compared::Lengths
        } else {
            Compared::Offsets
        };
        let mut differences = schema::differences(self.record(), self.root(), &root, &theirs, by);
        if differences.is_empty() && self.stride().is_none() && self.size() < theirs.min_size() {
            differences.push(format!(
                "{} bytes are written, but the program needs {}",
                self.size(),
                theirs.min_size()
            ));
        }
        if !differences.is_empty() {
            differences.insert(0, "cure: take the schema from this program, or declare the block in the same way in each".into());
        }
        theirs.mismatch(self.name(), &differences)?;
        check_web_size(self.size(), self.name(), &report)?;
        program.set_binding(index, &report, binding)
    }
}

/// The size is the only sign of another order or major axis that WebGL2 gives.
fn check_web_size(ours: usize, name: &str, report: &Report) -> Result<(), Error> {
    let theirs = round_up(report.data_size, 16);
    if report.head.source != OffsetSource::NamesOnly || ours == theirs {
        return Ok(());
    }
    let difference = format!(
        "the layout takes {ours} bytes, but the block takes {theirs}: on WebGL2 the fields must \
         have the shader's order and major axes, or the layout must come from this program's \
         text, through `Layout::from_source`"
    );
    report.schema()?.mismatch(name, &[difference])
}
