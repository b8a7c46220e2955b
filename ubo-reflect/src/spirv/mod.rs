//! The SPIR-V reader.
//!
//! `binary` splits the bytes into instructions, and `module` keeps those that blocks depend on.
//! `constants` works out array lengths, and `pointers` the strides of addresses. `types` places the
//! structs, `dialect` undoes what a compiler did to them, and `blocks` lists the variables.
//! `usage` finds the padding that the code reads.

mod binary;
mod blocks;
mod codes;
mod constants;
mod dialect;
mod errors;
mod module;
mod pointers;
mod types;
mod usage;

use ubo_layout::Language;

use crate::{Files, Input, Location, ReadOptions, Result, Shader};

pub(crate) fn read(
    files: &mut dyn Files,
    input: Input<'_>,
    options: &ReadOptions,
) -> Result<Shader> {
    let loaded;
    let (path, bytes) = match input {
        Input::File(path) => {
            loaded = files.open(path, binary::MAX_BYTES + 1)?;
            (path, &loaded[..])
        }
        Input::Bytes(bytes) => ("", bytes),
    };
    let at = Location { file: path.into(), ..Location::default() };
    let words = binary::words(bytes, &at)?;
    let module = module::Module::new(&words, &at)?;
    let constants = constants::Constants::new(&module, &options.specialized);
    let dialect = dialect::Dialect::new(&module, options.compiled_from);
    let types = types::Types::new(&module, &constants, dialect, &at);
    let (blocks, structs) = (blocks::list(&types), types.named_structs());
    let usage = usage::usage(&module, &constants).into();
    let constants = constants.specializable;
    Ok(Shader { structs, constants, usage, ..Shader::new(at.file, Language::SpirV, blocks) })
}
