//! A fragment shader with the values of its blocks, which outlast a reload. No struct mirrors them.
//!
//! Each `unsafe fn` has glow's rule: the context is current, and it is the same one each time.

#![allow(clippy::missing_safety_doc)]

mod controls;
mod program;

use std::error::Error;

use glow::{Context, HasContext};
use ubo_core::{DynamicBlock, DynamicBuffer, ShaderBlocks};

pub use controls::{Control, controls};

#[derive(Default)]
pub struct Material {
    source: Option<String>,
    program: Option<glow::Program>,
    /// Each is bound at its index.
    pub buffers: Vec<DynamicBuffer>,
    /// Why the last text could not be used. The one before it is still drawn.
    pub error: Option<String>,
    /// The values that the last reload had no place for.
    pub dropped: Vec<String>,
}

impl Material {
    /// Does nothing if the text is the same as last time.
    pub unsafe fn load(&mut self, gl: &Context, source: &str) {
        if self.source.as_deref() != Some(source) {
            self.source = Some(source.into());
            // SAFETY: the caller's promise.
            self.error = unsafe { self.replace(gl, source) }.err().map(|error| error.to_string());
        }
    }

    /// Changes nothing unless all of it works.
    unsafe fn replace(&mut self, gl: &Context, source: &str) -> Result<(), Box<dyn Error>> {
        // SAFETY: the caller's promise; each handle is made here.
        unsafe {
            let mut program = Some(program::link(gl, source)?);
            let (mut buffers, mut dropped) = (Vec::new(), Vec::new());
            let outcome = ShaderBlocks::query(gl, program.unwrap()).and_then(|blocks| {
                blocks.iter().zip(0..).try_for_each(|(schema, binding)| {
                    let schema = schema?;
                    let mut block = DynamicBlock::new(&schema)?;
                    if let Some(old) = self.block(schema.name()) {
                        dropped.extend(block.copy_from(old)?);
                    }
                    buffers.push(DynamicBuffer::new(gl, block)?);
                    buffers[binding as usize].attach(gl, program.unwrap(), binding)
                })
            });
            if outcome.is_ok() {
                std::mem::swap(&mut self.program, &mut program);
                std::mem::swap(&mut self.buffers, &mut buffers);
                let names = buffers.iter().map(|old| old.block().schema().name());
                dropped.extend(names.filter(|name| self.block(name).is_none()).map(String::from));
                self.dropped = dropped;
            }
            program.into_iter().for_each(|program| gl.delete_program(program));
            buffers.into_iter().for_each(|buffer| buffer.destroy(gl));
            Ok(outcome?)
        }
    }

    pub fn block(&self, name: &str) -> Option<&DynamicBlock> {
        self.buffers.iter().map(DynamicBuffer::block).find(|block| block.schema().name() == name)
    }

    /// Fills the viewport. A vertex array must be bound, though none of it is read.
    pub unsafe fn draw(&mut self, gl: &Context) -> Result<(), ubo_core::Error> {
        // SAFETY: the caller's promise.
        unsafe {
            for (buffer, binding) in self.buffers.iter_mut().zip(0..) {
                buffer.bind(gl, binding)?;
            }
            if self.program.is_some() {
                gl.use_program(self.program);
                gl.draw_arrays(glow::TRIANGLES, 0, 3);
            }
        }
        Ok(())
    }
}
