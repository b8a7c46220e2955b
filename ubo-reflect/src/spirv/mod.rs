//! The SPIR-V reader. A module's bytes go in, and a [`Shader`] comes out.
//!
//! A module states every offset and stride in a decoration, so no layout rule is applied here. The
//! work is to show each block as its author wrote it, without the wrappers and the affixes that a
//! compiler adds. Instructions that no block depends on are passed over, known or not.
//!
//! | file | job |
//! | --- | --- |
//! | `binary` | splits the bytes into instructions |
//! | `module` | indexes the names, decorations, types, constants and variables by id |
//! | `constants` | works out the constants that array lengths depend on |
//! | `dialect` | tells the compiler and the source language, and undoes what they added |
//! | `types` | turns structs into records |
//! | `pointers` | finds the stride of the structs behind buffer addresses |
//! | `blocks` | lists the blocks |
//! | `usage` | finds the members that are named like padding, but that the code reads |
//! | `codes`, `errors` | have the specification's numbers, and the messages |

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
            // One byte past the limit is enough to show that a file is too large.
            loaded = files.open(path, binary::MAX_BYTES + 1)?;
            (path, &loaded[..])
        }
        Input::Bytes(bytes) => ("", bytes),
    };
    let at = Location { file: path.into(), ..Location::default() };

    let words = binary::words(bytes, &at)?;
    let module = module::SpirvModule::new(&words, &at)?;
    let constants = constants::SpirvConstants::new(&module, &options.specialized);
    let dialect = dialect::SpirvDialect::new(&module, options.compiled_from);
    let types = types::SpirvTypes::new(&module, &constants, dialect, &at);

    let (blocks, structs) = (blocks::list(&types), types.named_structs());
    let usage = usage::usage(&module, &constants).into();
    let constants = constants.specializable;
    Ok(Shader { structs, constants, usage, ..Shader::new(at.file, Language::SpirV, blocks) })
}
