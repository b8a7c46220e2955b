//! Checks a struct's `#[ubo(binding = N)]` against the binding point that a linked program's block
//! reads. If the two differed, the user would bind the buffer at one point and the shader would
//! read another, and GL would report nothing.

use std::format;

use super::{OffsetSource, Schema};
use crate::error::{Error, ErrorKind};
use ubo_layout::StructOptions;

/// Fails if the struct says `binding = ours`, but the block `name` reads another point, `theirs`.
///
/// A block that reads point 0 passes: GL starts every block there, so 0 means that nobody has
/// chosen a point yet. The error offers `bypass`, a method that does the caller's job without this
/// check.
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
    /// Runs [`check_binding`] if this schema came from a driver, and is the block that the struct
    /// `name` stands for. In an array of blocks only block 0 is checked, since each later block has
    /// a binding point of its own.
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
