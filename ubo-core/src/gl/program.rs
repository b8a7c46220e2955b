//! Reflection of a linked program.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::adapter::{Driver, GlContext, Handle, Limits, Target, WEB};
use crate::error::{Error, ErrorKind};
use crate::layout::BlockInfo;
use crate::layout::matching::nearest;

/// A linked program of the current context. It lives for one call of the public API.
pub(crate) struct Program<'a> {
    driver: &'a dyn Driver,
    handle: Handle,
    limits: Limits,
}

impl<'a> Program<'a> {
    pub const REPORTS_OFFSETS: bool = !WEB;

    /// A GL error looks like data through glow, so this checks the program before anything else.
    ///
    /// # Safety
    ///
    /// While the result lives, the context is current and `program` is its own.
    pub unsafe fn new<G: GlContext>(gl: &'a G, program: G::Program) -> Result<Self, Error> {
        let (driver, handle) = (gl.__ubo_driver(), G::__ubo_program(program));
        // SAFETY: the caller's promise.
        let (limits, linked) =
            unsafe { (Limits::query(driver, Target::Uniform)?, driver.is_linked(handle)) };
        let message = match linked {
            Some(true) => return Ok(Program { driver, handle, limits }),
            Some(false) => {
                "the program is not linked: call `link_program`, and read its info log if that fails"
            }
            None => "the program was deleted, or is not one of this context: pass a live one",
        };
        Err(Error::new(ErrorKind::InvalidProgram, message))
    }

    pub fn blocks(&self) -> Result<Vec<BlockInfo>, Error> {
        if !Self::REPORTS_OFFSETS {
            let message =
                "on WebGL2 glow cannot query offsets: call `bind_layout`, which works there";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok((0..).zip(self.block_names()).map(|(index, name)| self.block_at(index, name)).collect())
    }

    pub fn block(&self, name: &str) -> Result<BlockInfo, Error> {
        // SAFETY: `new`'s promise and checks.
        match unsafe { self.driver.block_index(self.handle, name) } {
            Some(index) => Ok(self.block_at(index, name.into())),
            None => Err(not_found(name, &self.block_names())),
        }
    }

    pub fn set_binding(&self, block: &BlockInfo, binding: u32) -> Result<(), Error> {
        self.limits.check_binding(binding)?;
        // SAFETY: `new`'s promise and checks.
        unsafe { self.driver.set_block_binding(self.handle, block.index, binding) };
        Ok(())
    }

    fn block_at(&self, index: u32, name: String) -> BlockInfo {
        // SAFETY: `new`'s promise and checks; the index is the driver's own.
        BlockInfo { name, ..unsafe { self.driver.block(self.handle, index) } }
    }

    /// glow consumes a pending GL error for each name, so a successful match never comes here.
    fn block_names(&self) -> Vec<String> {
        let Program { driver, handle, .. } = *self;
        // SAFETY: `new`'s promise and checks; each index is below the count.
        unsafe {
            (0..driver.block_count(handle)).map(|index| driver.block_name(handle, index)).collect()
        }
    }
}

fn not_found(name: &str, names: &[String]) -> Error {
    let blocks = match names {
        [] => "it has none".into(),
        _ => format!("it has `{}`", names.join("`, `")),
    };
    let cure = match nearest(name, names.iter().map(String::as_str)) {
        Some(near) => format!("Did you mean `#[ubo(name = \"{near}\")]`, or `bind_layout_named`?"),
        None => "Give the block's name, not its instance name, in `#[ubo(name = \"...\")]`. \
                 A driver may drop a block that no shader uses"
            .into(),
    };
    let message =
        format!("the program has no uniform block `{}`: {blocks}. {cure}", name.escape_debug());
    Error::new(ErrorKind::BlockNotFound, message)
}
