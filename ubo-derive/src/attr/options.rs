//! The options of `#[ubo(...)]`, once they are parsed.
//!
//! One struct holds every option, whatever the attribute is on, and `table.rs` sees to it that only
//! those which may stand there are set. Most fields have the name of their option, which the
//! macros' documentation in `lib.rs` explains. Values keep the user's tokens, so that an error can
//! point at them.

use proc_macro2::{Ident, TokenStream};
use syn::{Expr, LitStr, Path, Type};
use ubo_layout::Backends;

use crate::names::Rename;

/// What an option is written on.
#[derive(Clone, Copy, PartialEq)]
pub enum OptionSite {
    /// A struct that derives `UniformBlock` or `StorageBlock`.
    Block,
    /// A struct that derives `GlslStruct`.
    Struct,
    BlockField,
    StructField,
    /// A struct that derives `MatchesShader`.
    Matching,
    /// A field of such a struct.
    MatchingField,
    /// A type that derives `AsGlsl`.
    Converted,
    /// The arguments of `include_blocks!`.
    Include,
}

/// An option's value, with its name as it was written, for errors to point at.
pub struct KeyedValue<T> {
    pub key: Ident,
    pub value: T,
}

/// The options of a struct, a field or `include_blocks!`. An option with no value is stored as its
/// own name if an error may have to point at it.
#[derive(Default)]
#[cfg_attr(not(feature = "reader"), allow(dead_code, reason = "some are for reading shaders"))]
pub struct UboOptions {
    /// The name of each option that was given and is valid.
    pub keys: Vec<Ident>,
    /// Whether a `via`, `with` or `max` was refused. The field's type may then look wrong too,
    /// which must not give a second error.
    pub lacks_conversion: bool,

    // Options of a struct.
    pub layout: Option<LitStr>,
    /// A struct's `name`, or a field's `rename`.
    pub name: Option<LitStr>,
    pub instance: Option<LitStr>,
    pub aliases: Vec<LitStr>,
    pub set: Option<Expr>,
    pub binding: Option<Expr>,
    pub allow_inactive: Option<Ident>,
    pub write_only: Option<Ident>,
    pub push_constant: Option<Ident>,
    pub rename_all: Option<Rename>,
    pub backends: Backends,
    /// The option `crate`.
    pub krate: Option<TokenStream>,

    // Options for reading shaders, and those of `include_blocks!`.
    pub shaders: Vec<KeyedValue<LitStr>>,
    /// Each macro's name and text.
    pub defines: Vec<(String, String)>,
    pub undefined: Vec<Ident>,
    pub include_dirs: Vec<String>,
    pub preludes: Vec<String>,
    /// Each package's name and folder.
    pub packages: Vec<(String, String)>,
    pub c_preprocessor: bool,
    pub compiled_from: Option<ubo_layout::SourceLanguage>,
    /// Whether the shader says `requires uniform_buffer_standard_layout`, which frees a WGSL
    /// uniform from its multiples of 16.
    pub lifts_uniform_constraints: bool,
    /// Whether the block is a WGSL variable that is no struct.
    pub is_bare: bool,
    /// For a block from `include_blocks!` that no constant layout fits, and whose offsets no driver
    /// picks either: the error for a use of constant offsets.
    pub why_not_constant: Option<LitStr>,
    /// For a struct that `include_blocks!` wrote: the files that it came from, for an audit.
    #[cfg_attr(not(feature = "audit"), allow(dead_code))]
    pub generated_from: Option<TokenStream>,
    pub vulkan: Option<Ident>,
    /// The option `specialize`: each constant's name or id, and its value.
    pub specialized: Option<KeyedValue<Vec<(String, u32)>>>,
    pub only: Option<Vec<Ident>>,
    pub derives: Vec<Path>,
    pub math: Option<Ident>,

    // Options of a field.
    pub skip: Option<Ident>,
    /// How many outer levels the option `array` covers, or 0 if it is not given.
    pub array: usize,
    /// With `max = _`, ubo-core's constant `ANY_LENGTH` stands for the length.
    pub max: Option<KeyedValue<Expr>>,
    pub len_of: Option<KeyedValue<Ident>>,
    pub via: Option<KeyedValue<Type>>,
    pub like: Option<Type>,
    pub unchecked: Option<Ident>,
    pub with: Option<KeyedValue<TokenStream>>,
    pub each: Option<Ident>,
    pub narrow: Option<Ident>,
    pub size: Option<KeyedValue<usize>>,
    pub row_major: Option<Ident>,
    pub column_major: Option<Ident>,
    pub offset: Option<KeyedValue<usize>>,
    pub align: Option<KeyedValue<usize>>,
}
