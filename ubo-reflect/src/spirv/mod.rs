//! The SPIR-V reader.

// `module` keeps the instructions that blocks depend on, and `constants` evaluates array lengths.
// `types` turns types into placed structs, `dialect` undoes what a compiler did to them, and `blocks`
// finds the variables.

mod blocks;
mod constants;
mod dialect;
mod module;
mod types;

use crate::prelude::*;
use crate::{Constant, Language, Location, Result, Shader};

/// Each is far above real use.
mod limits {
    pub const MODULE_BYTES: usize = 64 << 20;
    /// The specification's own limit on a module's id bound.
    pub const IDS: u32 = (1 << 22) - 1;
    /// Bytes of a name. The rest is left off.
    pub const NAME: usize = 1024;
    /// Of types, counting a compiler's wrappers too.
    pub const NESTING: usize = 96;
}

/// The most bytes of a file that are worth loading.
pub const MOST_BYTES: usize = limits::MODULE_BYTES + 1;

/// Reads a module. `path` is for messages, and empty if there is no file.
pub fn read(bytes: &[u8], path: &str, specialized: &[(Constant, u32)]) -> Result<Shader> {
    let at = Location { file: path.into(), line: 0, is_imported: false };
    let refuse = |cause: String| format!("{at} {cause}");
    let words = module::words(bytes).map_err(refuse)?;
    let module = module::Module::new(&words).map_err(refuse)?;
    let constants = constants::Constants::new(&module, specialized);
    let blocks = blocks::find(&module, &constants, &at);
    Ok(Shader {
        constants: constants.specializable,
        ..Shader::new(at.file, Language::SpirV, blocks)
    })
}
