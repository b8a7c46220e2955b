//! Reflection of a linked program.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::driver::{Driver, Feature, Handle, Resources};
use super::{GlContext, Limits, names as gl};
use crate::error::{Error, ErrorKind};
use crate::schema::{BlockInfo, MemberInfo, OffsetSource, Record, Repeat, Report};
use ubo_layout::BlockKind;

/// A linked program of the current context, asked about one kind of block. It lives for one call of
/// the public API, so its methods rest on the promise that `new` was given.
pub(crate) struct Program<'a> {
    driver: &'a dyn Driver,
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
    /// A GL error looks like data, so this checks the program before anything else.
    ///
    /// # Safety
    ///
    /// While the result lives, the context is current and `program` is its own.
    pub unsafe fn new<G: GlContext>(
        gl: &'a G,
        program: G::Program,
        kind: BlockKind,
    ) -> Result<Self, Error> {
        // SAFETY: the caller's promise.
        unsafe { Program::of(gl.__ubo_driver(), G::__ubo_program(program), kind) }
    }

    unsafe fn of(
        driver: &'a dyn Driver,
        handle: Option<Handle>,
        kind: BlockKind,
    ) -> Result<Self, Error> {
        // SAFETY: the caller's promise.
        let limits = unsafe { Limits::query(driver, kind) }?;
        let resources = match (kind, driver.resources()) {
            (BlockKind::Storage, Some(resources)) => Some(resources),
            (BlockKind::Storage, None) => {
                let message = "glow cannot ask for the members of a storage block, nor can a context \
                               without `glGetProgramResourceiv`: pass a `RawGl` to this call, or get the \
                               layout from the shader's text with `Layout::from_source`, and give the \
                               block a `binding` there";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            _ => None,
        };
        // SAFETY: the caller's promise.
        let message = match handle
            .and_then(|handle| Some((handle, unsafe { driver.is_linked(handle) }?)))
        {
            Some((handle, true)) => return Ok(Program { driver, handle, limits, resources }),
            Some((_, false)) => {
                "the program is not linked: call `link_program`, and read its info log if that fails"
            }
            None => "the program was deleted, or is not one of this context: pass a live one",
        };
        Err(Error::new(ErrorKind::InvalidProgram, message))
    }

    pub fn kind(&self) -> BlockKind {
        self.limits.kind
    }

    pub fn uniform_blocks(&self) -> Result<Vec<BlockInfo>, Error> {
        self.require_offsets()?;
        Ok((0..)
            .zip(self.block_names())
            .map(|(index, name)| self.uniform_block(index, name))
            .collect())
    }

    fn require_offsets(&self) -> Result<(), Error> {
        let message = "on WebGL2 glow cannot query offsets: read the shader's text with `ShaderBlocks::from_glsl`, or for a \
                   struct call `bind_layout`, which works there";
        if self.driver.abilities().reports_offsets {
            Ok(())
        } else {
            Err(Error::new(ErrorKind::Unsupported, message))
        }
    }

    /// Every block of this kind.
    pub fn reports(&self) -> Result<Vec<Report>, Error> {
        self.require_offsets()?;
        Ok((0..).zip(self.block_names()).map(|(index, name)| self.report_of(index, name)).collect())
    }

    /// The block's index, and all that the driver says of it. `fields` help to explain why there is none.
    pub fn report(&self, name: &str, fields: &Record) -> Result<(u32, Report), Error> {
        let index =
            self.block_index(self.kind(), name).ok_or_else(|| self.missing(name, fields))?;
        Ok((index, self.report_of(index, name.into())))
    }

    fn report_of(&self, index: u32, name: String) -> Report {
        let source = if self.driver.abilities().reports_offsets {
            OffsetSource::Driver
        } else {
            OffsetSource::NamesOnly
        };
        match self.resources {
            Some(resources) => self.storage_block(resources, index, name),
            None => Report::uniform(self.uniform_block(index, name), source),
        }
    }

    pub fn set_binding(&self, index: u32, report: &Report, binding: u32) -> Result<(), Error> {
        self.limits.check_binding(binding)?;
        let Some(resources) = self.resources else {
            // SAFETY: `new`'s promise and checks; the index is the driver's own.
            unsafe { self.driver.set_uniform_block_binding(self.handle, index, binding) };
            return Ok(());
        };
        if report.head.binding == Some(binding)
            // SAFETY: the same.
            || unsafe { resources.set_storage_block_binding(self.handle, index, binding) }
        {
            return Ok(());
        }
        let message = format!(
            "OpenGL ES, and any context without `glShaderStorageBlockBinding`, cannot change the \
             binding of storage block `{}`: write `layout(binding = {binding})` in the shader",
            report.head.name
        );
        Err(Error::new(ErrorKind::Unsupported, message))
    }

    pub(super) fn block_index(&self, kind: BlockKind, name: &str) -> Option<u32> {
        let can_ask =
            self.driver.has(Feature::StorageBlocks) && self.driver.has(Feature::ResourceQueries);
        match kind {
            // No block has a NUL in its name, and no C string can say one.
            _ if name.contains('\0') => None,
            // SAFETY: `new`'s promise and checks.
            BlockKind::Uniform => unsafe { self.driver.uniform_block_index(self.handle, name) },
            // SAFETY: the same, and the context has the query.
            BlockKind::Storage if can_ask => unsafe {
                self.driver.storage_block_index(self.handle, name)
            },
            _ => None,
        }
    }

    /// glow consumes a pending GL error for each name, so a successful match never comes here.
    pub(super) fn block_names(&self) -> Vec<String> {
        let Program { driver, handle, .. } = *self;
        // SAFETY: `new`'s promise and checks; each index is below the count.
        unsafe {
            match self.resources {
                Some(resources) => (0..count(resources.count(handle, gl::SHADER_STORAGE_BLOCK))
                    as u32)
                    .map(|index| resources.name(handle, gl::SHADER_STORAGE_BLOCK, index))
                    .collect(),
                None => self
                    .indices(gl::ACTIVE_UNIFORM_BLOCKS)
                    .map(|index| driver.uniform_block_name(handle, index))
                    .collect(),
            }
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
        // SAFETY: `new`'s promise and checks; each index is below the count.
        loose
            .filter_map(|index| Some(unsafe { self.driver.uniform(self.handle, index) }?.0))
            .collect()
    }

    fn indices(&self, of: u32) -> std::ops::Range<u32> {
        // SAFETY: `new`'s promise and checks.
        0..count(unsafe { self.driver.program_parameter(self.handle, of) }) as u32
    }

    fn block_number(&self, block: u32, name: u32) -> usize {
        let mut number = [0];
        // SAFETY: `new`'s promise and checks; callers name only what is one number.
        unsafe { self.driver.uniform_block_parameter(self.handle, block, name, &mut number) };
        count(number[0])
    }

    fn uniforms_of(&self, block: u32) -> Vec<u32> {
        let mut uniforms =
            std::vec![0; self.block_number(block, gl::UNIFORM_BLOCK_ACTIVE_UNIFORMS)];
        if !uniforms.is_empty() {
            let name = gl::UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES;
            let out = bytemuck::cast_slice_mut(&mut uniforms);
            // SAFETY: `new`'s promise and checks; the slice has the driver's own count.
            unsafe { self.driver.uniform_block_parameter(self.handle, block, name, out) };
        }
        uniforms
    }

    fn uniform_block(&self, index: u32, name: String) -> BlockInfo {
        let uniforms = self.uniforms_of(index);
        let names = [
            gl::UNIFORM_OFFSET,
            gl::UNIFORM_ARRAY_STRIDE,
            gl::UNIFORM_MATRIX_STRIDE,
            gl::UNIFORM_IS_ROW_MAJOR,
        ];
        let [offsets, array_strides, matrix_strides, row_major] =
            names.map(|name| match self.driver.abilities().reports_offsets {
                // SAFETY: `new`'s promise and checks; the indices are the driver's own.
                true => unsafe { self.driver.uniforms_parameter(self.handle, &uniforms, name) },
                false => std::vec![0; uniforms.len()],
            });
        let members = uniforms.iter().enumerate().filter_map(|(at, &uniform)| {
            // SAFETY: the same.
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
        BlockInfo {
            name,
            index,
            binding: self.block_number(index, gl::UNIFORM_BLOCK_BINDING) as u32,
            data_size: self.block_number(index, gl::UNIFORM_BLOCK_DATA_SIZE),
            members: members.collect(),
        }
    }

    fn storage_block(&self, resources: &dyn Resources, index: u32, name: String) -> Report {
        let ask = |interface, index, names: &[u32], len| {
            let mut answers = std::vec![0; len];
            // SAFETY: `new`'s promise and checks; the indices are the driver's own.
            unsafe { resources.properties(self.handle, interface, index, names, &mut answers) };
            answers.into_iter().map(count).collect::<Vec<usize>>()
        };
        let block = ask(
            gl::SHADER_STORAGE_BLOCK,
            index,
            &[gl::BUFFER_BINDING, gl::BUFFER_DATA_SIZE, gl::NUM_ACTIVE_VARIABLES],
            3,
        );
        let variables = ask(gl::SHADER_STORAGE_BLOCK, index, &[gl::ACTIVE_VARIABLES], block[2]);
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
            let answers = ask(gl::BUFFER_VARIABLE, variable as u32, &names, names.len());
            let info = MemberInfo {
                // SAFETY: the same.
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
        Report::storage(
            BlockInfo { name, index, binding: block[0] as u32, data_size: block[1], members },
            top_level,
        )
    }
}
