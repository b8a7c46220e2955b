//! Compares a struct's `binding` with the point that a program's block reads.

use std::format;

use super::{OffsetSource, Schema};
use crate::error::{Error, ErrorKind};
use ubo_layout::StructOptions;

/// Fails unless the block `name`, which reads the point `theirs`, can be one for a struct that says
/// `binding = ours`. GL starts every block at 0, so there nothing has chosen another point.
/// `bypass` is a method that does the caller's job without this check.
pub(crate) fn check_binding(name: &str, ours: u32, theirs: u32, bypass: &str) -> Result<(), Error> {
    if theirs == ours || theirs == 0 {
        return Ok(());
    }
    let message = format!(
        "the struct says `binding = {ours}`, but the program's block `{name}` reads binding point \
         {theirs}: make the two agree, or call `{bypass}`, which ignores the struct's `binding`"
    );
    Err(Error::new(ErrorKind::Mismatch, message))
}

impl Schema {
    /// [`check_binding`], if this is a driver's table of the block that the struct `name` stands
    /// for. Each later block of an array has a point of its own.
    pub(crate) fn check_own_binding(
        &self,
        name: &str,
        options: &StructOptions,
    ) -> Result<(), Error> {
        let block = self.name().strip_suffix("[0]").unwrap_or(self.name());
        let is_own = block == name || options.aliases.contains(&block);
        match (options.binding, self.binding(), &self.head().source) {
            (Some(ours), Some(theirs), OffsetSource::Driver) if is_own => {
                check_binding(self.name(), ours, theirs, "ShaderBlocks::layout_named")
            }
            _ => Ok(()),
        }
    }
}
