//! The SPIR-V reader.

// `module` keeps the instructions that blocks depend on, and `constants` evaluates array lengths.
// `types` turns types into placed structs, `dialect` undoes what a compiler did to them, and `blocks`
// finds the variables.

mod blocks;
mod constants;
mod dialect;
mod module;
mod types;

use crate::{Files, Input, Location, Options, Shader};
use ubo_layout::Language;

// TEMPORARY, until this reader has its errors.rs.
type Result<T> = std::result::Result<T, String>;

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

pub(crate) fn read(
    files: &mut dyn Files,
    input: Input<'_>,
    options: &Options,
) -> crate::Result<Shader> {
    let loaded;
    let (path, bytes) = match input {
        Input::File(path) => {
            loaded = files.open(path, limits::MODULE_BYTES + 1)?;
            (path, &loaded[..])
        }
        Input::Bytes(bytes) => ("", bytes),
    };
    let at = Location { file: path.into(), line: 0, is_imported: false };
    let refuse = |cause: String| format!("{at} {cause}");
    let words = module::words(bytes).map_err(refuse)?;
    let module = module::Module::new(&words).map_err(refuse)?;
    let constants = constants::Constants::new(&module, &options.specialized);
    let blocks = blocks::find(&module, &constants, &at);
    Ok(Shader {
        constants: constants.specializable,
        ..Shader::new(at.file, Language::SpirV, blocks)
    })
}
