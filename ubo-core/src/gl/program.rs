//! [`LinkedProgram`]: a safe way to ask a program about its blocks, and to set their binding
//! points.
//!
//! A public function passes the user's context and program to [`LinkedProgram::with`], which checks
//! that the program is live and linked, and lends a `LinkedProgram` to a closure. Its methods can
//! then be safe. GL has one set of functions for uniform blocks and another for storage blocks, and
//! the methods choose between them. A block is given by its index among the program's blocks of its
//! kind. `members.rs` and `find.rs` add more methods.

use std::format;
use std::ops::Range;
use std::string::String;
use std::vec::Vec;

use super::context::GlContext;
use super::driver::{Driver, Feature, GlHandle, Resources};
use super::limits::{Limits, check_not_lost};
use super::names as gl;
use crate::error::{Error, ErrorKind};
use ubo_layout::BlockKind;

/// A linked program of the current context, asked about one kind of block. It lives for one call of
/// the public API, during which the context is current. Each `unsafe` call in its methods relies on
/// that.
pub(crate) struct LinkedProgram<'a> {
    pub driver: &'a dyn Driver,
    pub(super) handle: GlHandle,
    limits: Limits,
    /// The queries for storage blocks if those are being asked about, and `None` for uniform
    /// blocks.
    pub(super) resources: Option<&'a dyn Resources>,
}

/// A count, a size or an offset from GL. GL gives -1 for one that does not apply, which becomes 0.
pub(super) fn count(value: i32) -> usize {
    value.max(0) as usize
}

impl<'a> LinkedProgram<'a> {
    /// Checks that `program` is live and linked, and calls `ask` with it.
    ///
    /// A query that fails gives zeros, which look like real answers. That is why the program is
    /// checked first. The context may be lost at any time, with the same effect, so what `ask`
    /// gives counts only if the context is still there afterwards.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn with<G: GlContext, R>(
        gl: &'a G,
        program: G::Program,
        kind: BlockKind,
        ask: impl FnOnce(&Self) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let driver = gl.__ubo_driver();
        // SAFETY: the context is current and owns the program, as this function requires.
        unsafe {
            let outcome = LinkedProgram::of(driver, G::__ubo_program(program), kind)
                .and_then(|linked| ask(&linked));
            check_not_lost(driver).and(outcome)
        }
    }

    /// Like [`with`](Self::with), but `ask` gets the program once for each kind of block: first for
    /// uniform blocks, and then for storage blocks if the context can be asked about those.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn with_each_kind<G: GlContext, R>(
        gl: &'a G,
        program: G::Program,
        ask: impl FnOnce(&[&Self]) -> Result<R, Error>,
    ) -> Result<R, Error> {
        // SAFETY: the context is current and owns the program, as this function requires.
        unsafe {
            LinkedProgram::with(gl, program, BlockKind::Uniform, |uniform| match LinkedProgram::of(
                uniform.driver,
                Some(uniform.handle),
                BlockKind::Storage,
            ) {
                Ok(storage) => ask(&[uniform, &storage]),
                Err(_) => ask(&[uniform]),
            })
        }
    }

    /// Fails unless the context can be asked about this kind of block, and the program is linked.
    unsafe fn of(
        driver: &'a dyn Driver,
        handle: Option<GlHandle>,
        kind: BlockKind,
    ) -> Result<Self, Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        let limits = unsafe { Limits::query(driver, kind) }?;

        let resources = match (kind, driver.resources()) {
            (BlockKind::Storage, Some(resources)) => Some(resources),
            (BlockKind::Storage, None) => {
                let message = "glow cannot ask for the members of a storage block, nor can a \
                               context without `glGetProgramResourceiv`: pass a `RawGl` to this \
                               call, or get the layout from the shader's text with \
                               `Layout::from_source`, and give the block a `binding` there";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            _ => None,
        };

        // SAFETY: the context is current and owns the handles, as this function requires.
        let status = handle.and_then(|handle| Some((handle, unsafe { driver.is_linked(handle) }?)));
        let message = match status {
            Some((handle, true)) => return Ok(LinkedProgram { driver, handle, limits, resources }),
            Some((_, false)) => {
                "the program is not linked: call `link_program`, and read its info log if that \
                 fails"
            }
            None => {
                "the program was deleted, is of another context, or is from before the context was \
                 lost: pass a live one"
            }
        };
        Err(Error::new(ErrorKind::InvalidProgram, message))
    }

    pub fn kind(&self) -> BlockKind {
        self.limits.kind
    }

    /// The indices of the program's blocks.
    pub fn blocks(&self) -> Range<u32> {
        let Some(resources) = self.resources else {
            return self.indices(gl::ACTIVE_UNIFORM_BLOCKS);
        };
        // SAFETY: the program is live and linked, as `of` has checked.
        0..count(unsafe { resources.count(self.handle, gl::SHADER_STORAGE_BLOCK) }) as u32
    }

    /// The block's full name. Through glow this may consume the host's pending GL error, so ask
    /// only when the name is needed.
    pub fn block_name(&self, index: u32) -> Result<String, Error> {
        // SAFETY: the program is live and linked, and the index is the driver's own.
        unsafe {
            match self.resources {
                Some(resources) => Ok(resources.name(self.handle, gl::SHADER_STORAGE_BLOCK, index)),
                None => self.driver.uniform_block_name(self.handle, index).ok_or_else(no_offsets),
            }
        }
    }

    /// As much of a block's name as its [`report`](Self::report) needs, with no effect on GL's
    /// errors.
    ///
    /// A report needs the name only to strip it from the members' names. GL calls a member
    /// `Camera.view` if its block has an instance name, so the name is read off the first member.
    /// It is empty for a uniform block with no instance name.
    pub fn quiet_name(&self, index: u32) -> Result<String, Error> {
        if self.resources.is_some() {
            return self.block_name(index);
        }
        let first = self.uniforms_of(index).first().copied();
        // SAFETY: the program is live and linked, and the index is the driver's own.
        let member = first.and_then(|first| unsafe { self.driver.uniform(self.handle, first) });
        let stem = member.as_ref().and_then(|(name, ..)| Some(name.split_once('.')?.0));
        // The text before the dot may be the name of a member that is a struct.
        Ok(stem.filter(|stem| self.blocks_named(stem).contains(&index)).unwrap_or_default().into())
    }

    /// The indices of the block called `name`, or of each block in an array of that name.
    pub fn blocks_named(&self, name: &str) -> Vec<u32> {
        // An array of blocks cannot have more elements than the program has blocks.
        let elements = self.blocks().map(|element| format!("{name}[{element}]"));
        let names = [name.into()].into_iter().chain(elements);
        names.filter_map(|name| self.block_index(self.kind(), &name)).collect()
    }

    /// The binding point that a block reads.
    pub fn binding(&self, index: u32) -> u32 {
        self.block_property(index, gl::UNIFORM_BLOCK_BINDING, gl::BUFFER_BINDING) as u32
    }

    /// The least size of a buffer for a block.
    pub fn data_size(&self, index: u32) -> usize {
        self.block_property(index, gl::UNIFORM_BLOCK_DATA_SIZE, gl::BUFFER_DATA_SIZE)
    }

    /// One number about a block. GL has two names for each property, one for each kind of block.
    fn block_property(&self, index: u32, of_uniform: u32, of_storage: u32) -> usize {
        match self.resources {
            Some(_) => self.properties(gl::SHADER_STORAGE_BLOCK, index, &[of_storage], 1)[0],
            None => self.block_number(index, of_uniform),
        }
    }

    /// Has a block read from the binding point `binding`. The block's `name` is for the error.
    pub fn set_binding(&self, index: u32, name: &str, binding: u32) -> Result<(), Error> {
        self.limits.check_binding(binding)?;
        let Some(resources) = self.resources else {
            // SAFETY: the program is live and linked, and the index is the driver's own.
            unsafe { self.driver.set_uniform_block_binding(self.handle, index, binding) };
            return Ok(());
        };
        if self.binding(index) == binding
            // SAFETY: the program is live and linked, and the index is the driver's own.
            || unsafe { resources.set_storage_block_binding(self.handle, index, binding) }
        {
            return Ok(());
        }
        let message = format!(
            "OpenGL ES, and any context without `glShaderStorageBlockBinding`, cannot change the \
             binding of storage block `{name}`: write `layout(binding = {binding})` in the shader"
        );
        Err(Error::new(ErrorKind::Unsupported, message))
    }

    /// The index of the block called `name`. `kind` may be the kind that is not being asked about.
    pub(super) fn block_index(&self, kind: BlockKind, name: &str) -> Option<u32> {
        let can_ask =
            self.driver.has(Feature::StorageBlocks) && self.driver.has(Feature::ResourceQueries);
        match kind {
            // No block has a NUL in its name, and no C string can say one.
            _ if name.contains('\0') => None,
            // SAFETY: the program is live and linked, as `of` has checked.
            BlockKind::Uniform => unsafe { self.driver.uniform_block_index(self.handle, name) },
            // SAFETY: the program is live and linked, and the context has the query.
            BlockKind::Storage if can_ask => unsafe {
                self.driver.storage_block_index(self.handle, name)
            },
            _ => None,
        }
    }

    /// The names of the uniforms that are in no block.
    pub(super) fn loose_uniforms(&self) -> Vec<String> {
        let mut in_blocks: Vec<u32> = self
            .indices(gl::ACTIVE_UNIFORM_BLOCKS)
            .flat_map(|block| self.uniforms_of(block))
            .collect();
        in_blocks.sort_unstable();
        let loose = self
            .indices(gl::ACTIVE_UNIFORMS)
            .filter(|index| in_blocks.binary_search(index).is_err());
        // SAFETY: the program is live and linked, and each index is below the count.
        loose
            .filter_map(|index| Some(unsafe { self.driver.uniform(self.handle, index) }?.0))
            .collect()
    }

    /// The indices below the count that `glGetProgramiv` gives for `count_name`.
    fn indices(&self, count_name: u32) -> Range<u32> {
        // SAFETY: the program is live and linked, as `of` has checked.
        0..count(unsafe { self.driver.program_parameter(self.handle, count_name) }) as u32
    }

    /// The property `name` of a uniform block. It must be a property that is one number.
    fn block_number(&self, block: u32, name: u32) -> usize {
        let mut number = [0];
        // SAFETY: the program is live and linked, and callers name only what is one number.
        unsafe { self.driver.uniform_block_parameter(self.handle, block, name, &mut number) };
        count(number[0])
    }

    /// The indices of the uniforms that are the members of a uniform block.
    pub(super) fn uniforms_of(&self, block: u32) -> Vec<u32> {
        let mut uniforms =
            std::vec![0; self.block_number(block, gl::UNIFORM_BLOCK_ACTIVE_UNIFORMS)];
        if !uniforms.is_empty() {
            let name = gl::UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES;
            let out = bytemuck::cast_slice_mut(&mut uniforms);
            // SAFETY: the program is live and linked, and the slice has the driver's own count.
            unsafe { self.driver.uniform_block_parameter(self.handle, block, name, out) };
        }
        uniforms
    }

    /// The first `len` numbers that `glGetProgramResourceiv` gives for the properties `names` of a
    /// storage block or of one of its members.
    pub(super) fn properties(
        &self,
        interface: u32,
        index: u32,
        names: &[u32],
        len: usize,
    ) -> Vec<usize> {
        let mut answers = std::vec![0; len];
        if let Some(resources) = self.resources {
            // SAFETY: the program is live and linked, and the index is the driver's own.
            unsafe { resources.properties(self.handle, interface, index, names, &mut answers) };
        }
        answers.into_iter().map(count).collect()
    }
}

/// The error for a query that a browser did not answer.
pub(super) fn no_offsets() -> Error {
    let message = "the browser gave no offsets, since the context is being lost, belongs to \
                   another frame, or is wrapped by a tool: make it in the frame that runs this \
                   code, or use `Layout::from_source`, and set the block's binding yourself";
    Error::new(ErrorKind::Unsupported, message)
}
