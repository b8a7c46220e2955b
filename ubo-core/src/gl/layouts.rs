//! Layouts from a program, and checks of a layout against one.

use std::format;
use std::vec::Vec;

use super::context::GlContext;
use super::program::Program;
use crate::error::{Error, ErrorKind};
use crate::layout::Layout;
use crate::pack::{Derived, type_of};
use crate::schema::{self, BlockInfo, Host, Record, Schema};
use ubo_layout::BlockKind;

impl BlockInfo {
    /// Lists every active uniform block of `program`.
    ///
    /// # Errors
    ///
    /// If the program is not linked.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn query<G: GlContext>(
        gl: &G,
        program: G::Program,
    ) -> Result<Vec<BlockInfo>, Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        let program = unsafe { Program::new(gl, program, BlockKind::Uniform) }?;
        program
            .blocks()
            .map(|index| program.uniform_block(index, program.block_name(index)))
            .collect()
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
        let program = unsafe { Program::new(gl, program, T::__UBO_OPTIONS.kind) }?;
        let fields = Record::of(type_of::<T>());
        let names = name.map_or_else(Self::own_names, |name| std::vec![name]);
        let (index, report) = program.find(&names, &fields)?;
        let mut layout = Self::from_report(&report, &fields)?;
        let (None, Some(ours)) = (name, T::__UBO_OPTIONS.binding) else { return Ok(layout) };
        match program.binding(index) {
            theirs if theirs == ours => {}
            // GL starts every block at 0, so nothing has chosen another point.
            0 => program.set_binding(index, layout.name(), ours)?,
            theirs => return Err(other_binding(layout.name(), ours, theirs)),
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
    /// Those of `bind_layout`, and a mismatch if the program places a member elsewhere. For a
    /// storage block it is [`Unsupported`](ErrorKind::Unsupported) through glow: pass a `RawGl`.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn check<G: GlContext>(&self, gl: &G, program: G::Program) -> Result<(), Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        self.check_in(&unsafe { Program::new(gl, program, T::__UBO_OPTIONS.kind) }?).map(drop)
    }

    /// Does what [`check`](Self::check) does, and then has the block read from the binding point
    /// `binding` (`glUniformBlockBinding` or `glShaderStorageBlockBinding`).
    ///
    /// # Errors
    ///
    /// Those of `check`, and [`LimitExceeded`](ErrorKind::LimitExceeded) if there is no such
    /// binding point. OpenGL ES cannot change a storage block's binding, so there any other than
    /// the shader's own is [`Unsupported`](ErrorKind::Unsupported).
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
        // SAFETY: the context is current and owns the handles, as this function requires.
        let program = unsafe { Program::new(gl, program, T::__UBO_OPTIONS.kind) }?;
        program.set_binding(self.check_in(&program)?, self.name(), binding)
    }

    /// Gives the block's index.
    fn check_in(&self, program: &Program<'_>) -> Result<u32, Error> {
        let fields = &Record::of(type_of::<T>());
        // A layout that was found by one of the struct's names serves a block of any of them.
        let mut names = Self::own_names();
        match names.iter().position(|&name| name == self.name()) {
            Some(index) => names.swap(0, index),
            None => names = std::vec![self.name()],
        }
        let (index, report) = program.find(&names, fields)?;
        let theirs = Self::from_report(&report, fields)?;
        let label = theirs.about.source.as_ref().unwrap_or_else(|| theirs.own_schema());
        self.check_against(&theirs, fields, label)?;
        Ok(index)
    }
}

fn other_binding(name: &str, ours: u32, theirs: u32) -> Error {
    let message = format!(
        "the struct says `binding = {ours}`, but the program's block `{name}` reads binding point \
         {theirs}: make the two agree, or call `bind_layout_named`, which leaves bindings alone"
    );
    Error::new(ErrorKind::Mismatch, message)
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
        // SAFETY: the context is current and owns the handles, as this function requires.
        let program = unsafe { Program::new(gl, program, self.kind()) }?;
        let (index, report) = program.find(&[self.name()], self.record())?;
        let host = Host {
            name: self.name(),
            record: self.record(),
            allow_inactive: self.head().allow_inactive,
        };
        let (theirs, root) = report.matched(host, self.head().has_prefix)?;
        let theirs = theirs.usable()?;
        let sizes = [self.size_for(1), theirs.min_size().min(theirs.size())];
        schema::check_against(host, [self.root(), &root], sizes, &theirs, || {
            "take the schema from this program, or declare the block in the same way in each".into()
        })?;
        program.set_binding(index, self.name(), binding)
    }
}
