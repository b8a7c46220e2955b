//! The errors of the SPIR-V reader, each beside its message.
//!
//! [`DamagedModule`] refuses a whole file that is no module, or is corrupt or cut short.
//! [`UnreadableSpirvBlock`] refuses one block or struct, and leaves the module's others readable. A
//! module has no lines, so `at` names only its file.

use std::sync::Arc;

use crate::Location;
use crate::fault::faults;

/// The advice for most damage, whose usual cause is a tool that treated the module as text.
const READ_AGAIN: &str = "compile it again, and read the file as bytes";
/// Ends the message for something that the specification forbids.
const INVALID: &str = "so it is no valid SPIR-V: compile the shader again";

faults!(
    #[cures(_)]
    pub(crate) enum DamagedModule {
        #[says("{at} is past the size limit of {} MiB: strip it, or split it", limit >> 20)]
        TooLarge { at: Location, limit: usize },
        #[says("{at} is empty: {READ_AGAIN}")]
        Empty { at: Location },
        #[says(
            "{at} is text, and no SPIR-V: compile or assemble it first, or read it as GLSL or WGSL"
        )]
        Text { at: Location },
        #[says("{at} is compiled for Direct3D, and no SPIR-V: pass `-spirv` to DXC")]
        ForDirect3d { at: Location },
        #[says("{at} does not start with the magic number of SPIR-V: {READ_AGAIN}")]
        NoMagic { at: Location },
        #[says(
            "{at} is cut short, or was changed as text, since it has {size} bytes: {READ_AGAIN}"
        )]
        OddSize { at: Location, size: usize },
        #[says(
            "{at} is corrupt, since its id bound of {bound} is past SPIR-V's limit of {limit}: \
             {READ_AGAIN}"
        )]
        IdBound { at: Location, bound: u32, limit: u32 },
        #[says("{at} is corrupt, since the instruction at byte {byte} has length 0: {READ_AGAIN}")]
        ZeroLength { at: Location, byte: usize },
        #[says("{at} is corrupt, since it declares the id {id} twice: {READ_AGAIN}")]
        Repeated { at: Location, id: u32 },
        #[says("{at} is cut short, inside the instruction at byte {byte}: {READ_AGAIN}")]
        CutInside { at: Location, byte: usize },
        #[says(
            "{at} is cut short, since it lacks its entry point, or a function that it calls: \
             {READ_AGAIN}"
        )]
        CutBetween { at: Location },
    }
);

faults!(
    #[cures(cures)]
    pub(crate) enum UnreadableSpirvBlock {
        #[says(
            "`{name}` in {at} is a matrix marked `RowMajor`, and the module does not say its \
             language. From HLSL or Slang that is a column-major matrix, and from GLSL a row-major \
             one: name the language with {}, as `hlsl`, `slang` or `glsl`",
            cures.compiled_from
        )]
        UnknownLanguage { name: Arc<str>, at: Location },
        #[says("`{name}` in {at} has no `{decoration}` decoration, {INVALID}")]
        Undecorated { name: Arc<str>, at: Location, decoration: &'static str },
        #[says("`{name}` in {at} has a type that is declared later, as in a cycle, {INVALID}")]
        DeclaredLater { name: Arc<str>, at: Location },
        #[says("a {noun} in {at} is no struct, or its type lies on a cycle, {INVALID}")]
        NoStruct { noun: &'static str, at: Location },
        #[says(
            "`{name}` in {at} nests past the limit of {limit} arrays, or lies on a cycle of them: \
             make it smaller"
        )]
        TooDeep { name: Arc<str>, at: Location, limit: usize },
        #[says(
            "`{name}` in {at} has a type that no Rust type stands for: use a scalar, a vector or a \
             matrix of 8 to 64 bits"
        )]
        UnknownType { name: Arc<str>, at: Location },
        #[says(
            "`{name}` in {at} ends in an array with no length, which only a storage block may: \
             give it one"
        )]
        OpenUniform { name: Arc<str>, at: Location },
        #[says("`{name}` in {at} has the length {len}, {INVALID}")]
        Length { name: Arc<str>, at: Location, len: i128 },
        #[says(
            "`{name}` in {at} gets the length {len} from `{constant}`: specialize it to give 1 or \
             more, with {}",
            cures.specialize
        )]
        SpecializedLength { name: Arc<str>, at: Location, len: i128, constant: Arc<str> },
        #[says(
            "the length of `{name}` in {at} is undefined, since it divides by 0 or shifts too far: \
             change the specialization constants, with {}",
            cures.specialize
        )]
        UndefinedLength { name: Arc<str>, at: Location },
        #[says(
            "ubo does not work out the length of `{name}` in {at}: write it with only integer and \
             `bool` constants, vectors of them, and their operators"
        )]
        UnknownLength { name: Arc<str>, at: Location },
    }
);
