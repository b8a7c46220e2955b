//! Reads the members of one block of a linked program: their names, types, offsets and strides.
//!
//! The result is a [`Report`], which holds the driver's answers as they are, for `schema` to make
//! sense of. GL lists a block flat, with an entry such as `lights[1].color` for each member that is
//! no struct. In a storage block it lists only the first element of an outermost array, so the
//! report also has that array's length and stride.

use std::string::String;
use std::vec::Vec;

use super::driver::Resources;
use super::names as gl;
use super::program::{LinkedProgram, count, no_offsets};
use crate::error::Error;
use crate::schema::{BlockInfo, MemberInfo, Repeat, Report};

impl LinkedProgram<'_> {
    /// All that the driver says of the block at `index`, which is called `name`.
    pub fn report(&self, index: u32, name: String) -> Result<Report, Error> {
        match self.resources {
            Some(resources) => Ok(self.storage_block(resources, index, name)),
            None => self.uniform_block(index, name).map(Report::uniform),
        }
    }

    /// Reads the members of the uniform block at `index`, which is called `name`.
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

        let members = uniforms.iter().enumerate().filter_map(|(position, &uniform)| {
            // SAFETY: the program is live and linked, and the index is the driver's own.
            let (name, gl_type, array_size) = unsafe { self.driver.uniform(self.handle, uniform) }?;
            Some(MemberInfo {
                name,
                gl_type,
                array_size: count(array_size),
                offset: count(offsets[position]),
                array_stride: count(array_strides[position]),
                matrix_stride: count(matrix_strides[position]),
                row_major: row_major[position] > 0,
            })
        });
        Ok(self.info(index, name, members.collect()))
    }

    /// Adds the block's binding point and size to its `members`.
    fn info(&self, index: u32, name: String, members: Vec<MemberInfo>) -> BlockInfo {
        let (binding, data_size) = (self.binding(index), self.data_size(index));
        BlockInfo { name, index, binding, data_size, members }
    }

    /// Reads the members of the storage block at `index`, which is called `name`.
    fn storage_block(&self, resources: &dyn Resources, index: u32, name: String) -> Report {
        let ask = |name, len| self.properties(gl::SHADER_STORAGE_BLOCK, index, &[name], len);
        let variable_count = ask(gl::NUM_ACTIVE_VARIABLES, 1)[0];
        let variables = ask(gl::ACTIVE_VARIABLES, variable_count);

        let described = variables.into_iter().map(|variable| {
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
            let [
                gl_type,
                array_size,
                offset,
                array_stride,
                matrix_stride,
                row_major,
                top_len,
                top_stride,
            ] = std::array::from_fn(|position| answers[position]);

            let info = MemberInfo {
                // SAFETY: the program is live and linked, and the index is the driver's own.
                name: unsafe { resources.name(self.handle, gl::BUFFER_VARIABLE, variable as u32) },
                gl_type: gl_type as u32,
                array_size,
                offset,
                array_stride,
                matrix_stride,
                row_major: row_major > 0,
            };
            // GL gives the length 0 for a run-time array.
            (info, Repeat { len: Some(top_len).filter(|&len| len > 0), stride: top_stride })
        });
        let (members, top_level) = described.unzip();
        Report::storage(self.info(index, name, members), top_level)
    }
}
