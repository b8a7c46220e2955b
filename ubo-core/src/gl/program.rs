//! Reflection of a linked program.

use std::format;
use std::ops::Range;
use std::string::String;
use std::vec::Vec;

use super::context::GlContext;
use super::driver::{Driver, Feature, Handle, Resources};
use super::limits::{Limits, check_not_lost};
use super::names as gl;
use crate::error::{Error, ErrorKind};
use crate::schema::{BlockInfo, MemberInfo, Repeat, Report};
use ubo_layout::BlockKind;

/// A linked program of the current context, asked about one kind of block. It lives for one call of
/// the public API, during which the context is current.
pub(crate) struct Program<'a> {
    pub driver: &'a dyn Driver,
    handle: Handle,
    limits: Limits,
    /// `Some` if it is asked about storage blocks.
    resources: Option<&'a dyn Resources>,
}

/// GL gives -1 for what does not apply.
fn count(value: i32) -> usize {
    value.max(0) as usize
}

impl<'a> Program<'a> {
    /// Gives `ask` the program. A GL error looks like data, so the program is checked first. A lost
    /// context does too, so nothing that `ask` finds counts unless the context is still there.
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
            let outcome =
                Program::of(driver, G::__ubo_program(program), kind).and_then(|it| ask(&it));
            check_not_lost(driver).and(outcome)
        }
    }

    /// [`with`](Self::with), for uniform blocks and then for storage blocks if the context can say.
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
            Program::with(gl, program, BlockKind::Uniform, |uniform| {
                match Program::of(uniform.driver, Some(uniform.handle), BlockKind::Storage) {
                    Ok(storage) => ask(&[uniform, &storage]),
                    Err(_) => ask(&[uniform]),
                }
            })
        }
    }

    unsafe fn of(
        driver: &'a dyn Driver,
        handle: Option<Handle>,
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
            Some((handle, true)) => return Ok(Program { driver, handle, limits, resources }),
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

    /// Through glow this may take a pending GL error from the host, so ask only when it is needed.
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
    /// errors. That is the name before its members' names, or nothing if it has no instance name.
    pub fn quiet_name(&self, index: u32) -> Result<String, Error> {
        if self.resources.is_some() {
            return self.block_name(index);
        }
        let first = self.uniforms_of(index).first().copied();
        // SAFETY: the program is live and linked, and the index is the driver's own.
        let member = first.and_then(|first| unsafe { self.driver.uniform(self.handle, first) });
        let stem = member.as_ref().and_then(|(name, ..)| Some(name.split_once('.')?.0));
        Ok(stem.filter(|stem| self.blocks_named(stem).contains(&index)).unwrap_or_default().into())
    }

    /// The block called `name`, or each of an array of blocks.
    pub fn blocks_named(&self, name: &str) -> Vec<u32> {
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

    /// GL has two names for each property, one for each kind of block.
    fn block_property(&self, index: u32, of_uniform: u32, of_storage: u32) -> usize {
        match self.resources {
            Some(_) => self.properties(gl::SHADER_STORAGE_BLOCK, index, &[of_storage], 1)[0],
            None => self.block_number(index, of_uniform),
        }
    }

    /// All that the driver says of a block.
    pub fn report(&self, index: u32, name: String) -> Result<Report, Error> {
        match self.resources {
            Some(resources) => Ok(self.storage_block(resources, index, name)),
            None => self.uniform_block(index, name).map(Report::uniform),
        }
    }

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

    fn indices(&self, of: u32) -> Range<u32> {
        // SAFETY: the program is live and linked, as `of` has checked.
        0..count(unsafe { self.driver.program_parameter(self.handle, of) }) as u32
    }

    fn block_number(&self, block: u32, name: u32) -> usize {
        let mut number = [0];
        // SAFETY: the program is live and linked, and callers name only what is one number.
        unsafe { self.driver.uniform_block_parameter(self.handle, block, name, &mut number) };
        count(number[0])
    }

    fn uniforms_of(&self, block: u32) -> Vec<u32> {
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

    pub fn uniform_block(&self, index: u32, name: String) -> Result<BlockInfo, Error> {
        let uniforms = self.uniforms_of(index);
        let ask = |name| {
            // SAFETY: the program is live and linked, and the indices are the driver's own.
            unsafe { self.driver.uniforms_parameter(self.handle, &uniforms, name) }
                .ok_or_else(no_offsets)
        };
        let offsets = ask(gl::UNIFORM_OFFSET)?;
        let array_strides = ask(gl::UNIFORM_ARRAY_STRIDE)?;
        let matrix_strides = ask(gl::UNIFORM_MATRIX_STRIDE)?;
        let row_major = ask(gl::UNIFORM_IS_ROW_MAJOR)?;
        let members = uniforms.iter().enumerate().filter_map(|(at, &uniform)| {
            // SAFETY: the program is live and linked, and the index is the driver's own.
            let (name, gl_type, array_size) = unsafe { self.driver.uniform(self.handle, uniform) }?;
            Some(MemberInfo {
                name,
                gl_type,
                array_size: count(array_size),
                offset: count(offsets[at]),
                array_stride: count(array_strides[at]),
                matrix_stride: count(matrix_strides[at]),
                row_major: row_major[at] > 0,
            })
        });
        Ok(self.info(index, name, members.collect()))
    }

    fn info(&self, index: u32, name: String, members: Vec<MemberInfo>) -> BlockInfo {
        let (binding, data_size) = (self.binding(index), self.data_size(index));
        BlockInfo { name, index, binding, data_size, members }
    }

    /// The `len` numbers that `glGetProgramResourceiv` gives for these properties.
    fn properties(&self, interface: u32, index: u32, names: &[u32], len: usize) -> Vec<usize> {
        let mut answers = std::vec![0; len];
        if let Some(resources) = self.resources {
            // SAFETY: the program is live and linked, and the index is the driver's own.
            unsafe { resources.properties(self.handle, interface, index, names, &mut answers) };
        }
        answers.into_iter().map(count).collect()
    }

    fn storage_block(&self, resources: &dyn Resources, index: u32, name: String) -> Report {
        let ask = |name, len| self.properties(gl::SHADER_STORAGE_BLOCK, index, &[name], len);
        let variables = ask(gl::ACTIVE_VARIABLES, ask(gl::NUM_ACTIVE_VARIABLES, 1)[0]);
        let each = variables.into_iter().map(|variable| {
            let names = [
                gl::TYPE,
                gl::ARRAY_SIZE,
                gl::OFFSET,
                gl::ARRAY_STRIDE,
                gl::MATRIX_STRIDE,
                gl::IS_ROW_MAJOR,
                gl::TOP_LEVEL_ARRAY_SIZE,
                gl::TOP_LEVEL_ARRAY_STRIDE,
            ];
            let answers =
                self.properties(gl::BUFFER_VARIABLE, variable as u32, &names, names.len());
            let info = MemberInfo {
                // SAFETY: the program is live and linked, and the index is the driver's own.
                name: unsafe { resources.name(self.handle, gl::BUFFER_VARIABLE, variable as u32) },
                gl_type: answers[0] as u32,
                array_size: answers[1],
                offset: answers[2],
                array_stride: answers[3],
                matrix_stride: answers[4],
                row_major: answers[5] > 0,
            };
            (info, Repeat { len: Some(answers[6]).filter(|&len| len > 0), stride: answers[7] })
        });
        let (members, top_level) = each.unzip();
        Report::storage(self.info(index, name, members), top_level)
    }
}

fn no_offsets() -> Error {
    let message = "the browser gave no offsets, since the context is being lost, belongs to \
                   another frame, or is wrapped by a tool: make it in the frame that runs this \
                   code, or use `Layout::from_source`, and set the block's binding yourself";
    Error::new(ErrorKind::Unsupported, message)
}
