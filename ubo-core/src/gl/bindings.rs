//! [`check_bindings`]: checks that each block of a program would read the right buffer in a draw.
//!
//! It groups the blocks by the binding point that they read, and asks these questions of each
//! point. Every bad answer becomes a sentence, and one error lists them all.
//!
//! 1. If several blocks read the point, may they share a buffer?
//! 2. If the buffer there is one of ubo's, has it the layout of a block that reads it? Was it made
//!    for another block of the program?
//! 3. Is there a buffer at all, and is its bound range long enough?

use std::collections::BTreeMap;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use super::bound::BoundBuffer;
use super::contents::BufferContents;
use super::context::GlContext;
use super::driver::{GlHandle, IS_WEB};
use super::program::LinkedProgram;
use crate::error::{Error, ErrorKind};
use crate::schema::{Report, quoted_list};
use ubo_layout::BlockKind;

/// The binding point that a block reads after linking, unless the shader gives it another.
const DEFAULT_POINT: u32 = 0;

/// Checks that each block of `program` has the right buffer to read. Call it before a draw, in a
/// debug build or a test: it queries GL, which can stall a driver. It changes no state.
///
/// Storage blocks are covered through a [`RawGl`](crate::RawGl). A browser does not tell what is
/// bound, and checks sizes itself, so on the web this looks only for blocks that share a point.
///
/// ```
/// use glow::HasContext;
///
/// unsafe fn draw(gl: &glow::Context, program: glow::Program) -> Result<(), ubo_core::Error> {
///     unsafe {
///         if cfg!(debug_assertions) {
///             ubo_core::check_bindings(gl, program)?;
///         }
///         gl.draw_arrays(glow::TRIANGLES, 0, 3);
///     }
///     Ok(())
/// }
/// ```
///
/// # Errors
///
/// A [`Mismatch`](ErrorKind::Mismatch) that names the blocks, if:
///
/// - two blocks were both left at point 0, or two uniform blocks with different members share
///   another point;
/// - a point has no buffer, or its range is shorter than the block or runs past the buffer;
/// - a [`UniformBuffer`](crate::UniformBuffer), [`StorageBuffer`](crate::StorageBuffer),
///   [`UniformStream`](crate::UniformStream) or [`DynamicBuffer`](crate::DynamicBuffer) has other
///   members or offsets than the block that reads it, or was made for a block of the program that
///   reads another buffer. Where several blocks share a point, it has to fit one.
///
/// The last needs object labels: OpenGL 4.3, OpenGL ES 3.2 or `KHR_debug`. Without them, or if you
/// replace the label that ubo gives a buffer, only its size is checked.
///
/// [`InvalidProgram`](ErrorKind::InvalidProgram) if the program is not linked.
///
/// # Safety
///
/// The context is current, and `program` is its own.
pub unsafe fn check_bindings<G: GlContext>(gl: &G, program: G::Program) -> Result<(), Error> {
    // SAFETY: the caller promises that the context is current and that the program is its own.
    unsafe { LinkedProgram::with_each_kind(gl, program, check_each_kind) }
}

/// `kinds` is one program, as asked about its uniform blocks and perhaps its storage blocks.
fn check_each_kind(kinds: &[&LinkedProgram<'_>]) -> Result<(), Error> {
    let mut faults = Vec::new();
    for &program in kinds {
        // Asking glow for a block's full name may consume the host's pending GL error. Only a
        // message needs full names, so they are asked for once there is a fault to report.
        let quiet_checker = BindingChecker { program, name_of: LinkedProgram::quiet_name };
        if !quiet_checker.faults()?.is_empty() {
            faults.extend(BindingChecker { program, name_of: LinkedProgram::block_name }.faults()?);
        }
    }
    if faults.is_empty() {
        return Ok(());
    }
    let message = format!("the program's blocks are bound wrongly:\n  - {}", faults.join("\n  - "));
    Err(Error::new(ErrorKind::Mismatch, message))
}

/// Finds the faults in the bindings of one kind of block. Each fault is a sentence. Blocks are
/// given by their indices in the program.
struct BindingChecker<'a, 'gl> {
    program: &'a LinkedProgram<'gl>,
    /// How to ask for a block's name: in full, or in the way that leaves GL's errors alone.
    name_of: fn(&LinkedProgram<'gl>, u32) -> Result<String, Error>,
}

impl BindingChecker<'_, '_> {
    fn faults(&self) -> Result<Vec<String>, Error> {
        let mut blocks_by_point = BTreeMap::<u32, Vec<u32>>::new();
        for block in self.program.blocks() {
            blocks_by_point.entry(self.program.binding(block)).or_default().push(block);
        }

        let mut faults = Vec::new();
        for (&point, blocks) in &blocks_by_point {
            faults.extend(self.sharing_fault(blocks, point)?);
            if !IS_WEB {
                faults.extend(self.buffer_faults(blocks, point)?);
            }
        }
        Ok(faults)
    }

    fn name(&self, block: u32) -> Result<String, Error> {
        (self.name_of)(self.program, block)
    }

    fn report(&self, block: u32) -> Result<Report, Error> {
        self.program.report(block, self.name(block)?)
    }

    /// Describes why `blocks` may not all read `point`, if they may not. Every block starts at
    /// point 0, so sharing that one is taken for an oversight. At any other point, uniform blocks
    /// must have equal members, while storage blocks may be different views of one buffer.
    fn sharing_fault(&self, blocks: &[u32], point: u32) -> Result<Option<String>, Error> {
        let kind = self.program.kind();
        let may_differ = point != DEFAULT_POINT && kind == BlockKind::Storage;
        if blocks.len() == 1 || may_differ {
            return Ok(None);
        }

        let reports = blocks.iter().map(|&block| self.report(block));
        let reports = reports.collect::<Result<Vec<_>, _>>()?;
        let are_equal = reports[1..].iter().all(|other| other.has_members_of(&reports[0]));

        let names = quoted_list(reports.iter().map(|report| &*report.head.name));
        let (noun, all) = (kind.noun(), if blocks.len() == 2 { "both" } else { "all" });
        let cure = "give each its own, with `attach` or `binding = N`";
        Ok(match (are_equal, point) {
            (false, _) => Some(format!(
                "the {noun}s {names} differ, but {all} read binding point {point}: {cure}"
            )),
            (true, DEFAULT_POINT) => Some(format!(
                "the {noun}s {names} {all} read binding point 0, where every block starts: \
                 {cure}. If they are meant to share a buffer, put them on another point"
            )),
            (true, _) => None,
        })
    }

    /// Describes what is wrong with the buffer at `point`, which `blocks` read. The size is looked
    /// at only if the buffer is not known to be the wrong one.
    fn buffer_faults(&self, blocks: &[u32], point: u32) -> Result<Vec<String>, Error> {
        let bound = BoundBuffer::at(self.program, point);
        let mut problems = Vec::new();
        if let Some(BoundBuffer { buffer, contents: Some(contents), .. }) = &bound {
            let problem = match self.layout_problem(blocks, contents)? {
                None => self.owner_problem(*buffer, contents),
                problem => problem,
            };
            problems.extend(problem.map(|problem| (blocks[0], problem)));
        }
        if problems.is_empty() {
            for &block in blocks {
                let problem = self.size_problem(block, bound.as_ref());
                problems.extend(problem.map(|problem| (block, problem)));
            }
        }

        let noun = self.program.kind().noun();
        let hint = match point {
            DEFAULT_POINT => {
                "\n    Each link puts a block at point 0. If it should read another, `attach` it."
            }
            _ => "",
        };
        let sentences = problems.into_iter().map(|(block, problem)| {
            let name = self.name(block)?;
            Ok(format!("the {noun} `{name}` reads binding point {point}, {problem}{hint}"))
        });
        sentences.collect()
    }

    /// Says how a buffer's `contents` differ from the first of `blocks`, unless they fit one of
    /// them. Like the two methods below, it gives a clause that follows "reads binding point 2,".
    fn layout_problem(
        &self,
        blocks: &[u32],
        contents: &BufferContents,
    ) -> Result<Option<String>, Error> {
        let mut first_error = None;
        for &block in blocks {
            match contents.check(&self.report(block)?, |_| None) {
                Ok(()) => return Ok(None),
                // If the driver's offsets are impossible, only the size is left to go by.
                Err(error) if error.kind() != ErrorKind::Mismatch => return Ok(None),
                Err(error) => first_error.get_or_insert(error),
            };
        }

        let Some(error) = first_error else { return Ok(None) };
        let made_for = &contents.block_name;
        // The differences are shown only if the buffer was made for a block of this name. Those
        // from another block would tempt the user to edit a struct that is right.
        Ok(Some(if stem(made_for) == stem(&self.name(blocks[0])?) {
            format!(
                "whose buffer was made for `{made_for}` in another program, or in this one \
                 before a reload: give it this program's layout, with `set_layout` or \
                 `set_schema`.\n    {}",
                error.to_string().replace('\n', "\n    ")
            )
        } else {
            format!(
                "whose buffer was made for `{made_for}`, which has another layout: bind the buffer \
                 that was made for this block"
            )
        }))
    }

    /// Finds a buffer that has the right layout but is meant for another block, as when two blocks
    /// with equal members have their buffers swapped. That shows if the program has the block that
    /// `buffer` was made for, and that block does not read `buffer`.
    fn owner_problem(&self, buffer: GlHandle, contents: &BufferContents) -> Option<String> {
        let name = &contents.block_name;
        let owners = self.program.blocks_named(stem(name));
        let reads_it = |&owner: &u32| {
            let bound = BoundBuffer::at(self.program, self.program.binding(owner));
            bound.is_some_and(|bound| bound.buffer == buffer)
        };
        (!owners.is_empty() && !owners.iter().any(reads_it)).then(|| {
            format!(
                "whose buffer was made for `{name}`, which reads another: bind each buffer at its \
                 own block's point. If one struct serves both, give this buffer's layout the \
                 block's name, with `Layout::named` or `bind_layout_named`"
            )
        })
    }

    /// Says why the range that is `bound` for `block` is missing, invalid or too short, if it is.
    fn size_problem(&self, block: u32, bound: Option<&BoundBuffer>) -> Option<String> {
        let Some(&BoundBuffer { start, len, buffer_size, .. }) = bound else {
            return Some("which has no buffer: `bind` one there".into());
        };
        if let Some(end) = len.map(|len| start + len).filter(|&end| end > buffer_size) {
            return Some(format!(
                "whose range {start}..{end} runs past its buffer of {buffer_size} bytes: bind it \
                 again after the buffer shrinks"
            ));
        }

        let len = len.unwrap_or(buffer_size);
        let mut needed = self.program.data_size(block);
        if len < needed as u64 && self.program.kind() == BlockKind::Storage {
            // Mesa rounds the reported size up to 16. A buffer must not be padded to that, since
            // padding would lengthen a run-time array, so the exact size is enough.
            if let Ok(schema) = self.report(block).and_then(|report| report.schema()) {
                needed = needed.min(schema.size_for(1));
            }
        }
        (len < needed as u64).then(|| {
            let schema = self.report(block).and_then(|report| report.schema());
            let has_tail = schema.is_ok_and(|schema| schema.stride().is_some());
            let element = if has_tail { ", with an element in its run-time array" } else { "" };
            format!(
                "which has {len} bytes, but the block needs {needed}: bind the buffer that was \
                 made for it{element}"
            )
        })
    }
}

/// The name of a block without its index in an array of blocks: `Lights` for `Lights[1]`.
fn stem(name: &str) -> &str {
    name.split('[').next().unwrap_or_default()
}
