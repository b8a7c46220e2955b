//! Checks what is bound where a program's blocks read.

use std::collections::BTreeMap;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use super::bound::Bound;
use super::contents::Contents;
use super::context::GlContext;
use super::driver::{Handle, IS_WEB};
use super::program::Program;
use crate::error::{Error, ErrorKind};
use crate::schema::{Report, quoted_list};
use ubo_layout::BlockKind;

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
    // SAFETY: the context is current and owns the handles, as this function requires.
    unsafe { Program::with_each_kind(gl, program, check_each_kind) }
}

fn check_each_kind(kinds: &[&Program<'_>]) -> Result<(), Error> {
    let mut faults = Vec::new();
    for &program in kinds {
        // Only a message needs the blocks' full names, so a pass leaves any GL error alone.
        if !(Checker { program, name_of: Program::quiet_name }).faults()?.is_empty() {
            faults.extend(Checker { program, name_of: Program::block_name }.faults()?);
        }
    }
    if faults.is_empty() {
        return Ok(());
    }
    let message = format!("the program's blocks are bound wrongly:\n  - {}", faults.join("\n  - "));
    Err(Error::new(ErrorKind::Mismatch, message))
}

/// Finds the faults of one kind of block. Each is a sentence.
struct Checker<'a, 'gl> {
    program: &'a Program<'gl>,
    name_of: fn(&Program<'gl>, u32) -> Result<String, Error>,
}

impl Checker<'_, '_> {
    fn faults(&self) -> Result<Vec<String>, Error> {
        let mut readers = BTreeMap::<u32, Vec<u32>>::new();
        for block in self.program.blocks() {
            readers.entry(self.program.binding(block)).or_default().push(block);
        }
        let mut faults = Vec::new();
        for (&point, blocks) in &readers {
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

    /// Describes why `blocks` may not all read `point`. Every block starts at point 0, so sharing
    /// that is taken for an oversight. Storage blocks may be different views of one buffer.
    fn sharing_fault(&self, blocks: &[u32], point: u32) -> Result<Option<String>, Error> {
        let kind = self.program.kind();
        if blocks.len() == 1 || point != 0 && kind == BlockKind::Storage {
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
            (true, 0) => Some(format!(
                "the {noun}s {names} {all} read binding point 0, where every block starts: \
                 {cure}. If they are meant to share a buffer, put them on another point"
            )),
            (true, _) => None,
        })
    }

    /// Describes what is wrong with the buffer at `point`, which `blocks` read.
    fn buffer_faults(&self, blocks: &[u32], point: u32) -> Result<Vec<String>, Error> {
        let bound = Bound::at(self.program, point);
        let mut problems = Vec::new();
        if let Some(Bound { buffer, contents: Some(contents), .. }) = &bound {
            let problem = match self.layout_problem(blocks, contents)? {
                None => self.owner_problem(*buffer, contents),
                problem => problem,
            };
            problems.extend(problem.map(|problem| (blocks[0], problem)));
        }
        if problems.is_empty() {
            for &block in blocks {
                problems.extend(self.size_problem(block, bound.as_ref()).map(|it| (block, it)));
            }
        }
        let noun = self.program.kind().noun();
        let hint = match point {
            0 => "\n    Each link puts a block at point 0. If it should read another, `attach` it.",
            _ => "",
        };
        let each = problems.into_iter().map(|(block, problem)| {
            let name = self.name(block)?;
            Ok(format!("the {noun} `{name}` reads binding point {point}, {problem}{hint}"))
        });
        each.collect()
    }

    /// How `contents` differ from the first of `blocks`, unless they fit one of them.
    fn layout_problem(&self, blocks: &[u32], contents: &Contents) -> Result<Option<String>, Error> {
        let mut first_error = None;
        for &block in blocks {
            match contents.check(&self.report(block)?, |_| None) {
                Ok(()) => return Ok(None),
                // A driver whose table is impossible leaves only the size to go by.
                Err(error) if error.kind() != ErrorKind::Mismatch => return Ok(None),
                Err(error) => first_error.get_or_insert(error),
            };
        }
        let Some(error) = first_error else { return Ok(None) };
        let made_for = &contents.block_name;
        // The differences from another block would only tempt the user to edit a right struct.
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

    /// Two blocks with equal members can have their buffers swapped. That shows if the program has
    /// the block that `buffer` was made for, and that block does not read it.
    fn owner_problem(&self, buffer: Handle, contents: &Contents) -> Option<String> {
        let name = &contents.block_name;
        let owners = self.program.blocks_named(stem(name));
        let reads_it = |&owner: &u32| {
            let bound = Bound::at(self.program, self.program.binding(owner));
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

    fn size_problem(&self, block: u32, bound: Option<&Bound>) -> Option<String> {
        let Some(&Bound { start, len, buffer_size, .. }) = bound else {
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
            // Mesa rounds the size up to 16, but padding would lengthen a run-time array.
            if let Ok(schema) = self.report(block).and_then(|report| report.schema()) {
                needed = needed.min(schema.size_for(1));
            }
        }
        (len < needed as u64).then(|| {
            format!(
                "which has {len} bytes, but the block needs {needed}: bind the buffer that was \
                 made for it, with an element in any run-time array"
            )
        })
    }
}

/// The name of a block, without the index that it has in an array of blocks.
fn stem(name: &str) -> &str {
    name.split('[').next().unwrap_or_default()
}
