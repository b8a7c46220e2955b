//! The options of `#[ubo(...)]`, once they are parsed.

use proc_macro2::{Ident, TokenStream};
use syn::{Expr, LitStr, Path, Type};
use ubo_layout::Backends;

use crate::names::Rename;

/// What an attribute is on.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Block,
    Struct,
    BlockField,
    StructField,
    /// A struct that derives `MatchesShader`, and its fields.
    Matching,
    MatchingField,
    /// A type that derives `AsGlsl`.
    Converted,
    /// The arguments of `include_blocks!`.
    Include,
}

/// An option's value, and its name as it was written, for the span.
pub struct Given<T> {
    pub key: Ident,
    pub value: T,
}

/// The options of a struct, a field or `include_blocks!`. A flag is its own name, for the span.
#[derive(Default)]
#[cfg_attr(not(feature = "reader"), allow(dead_code, reason = "some are for reading shaders"))]
pub struct Options {
    /// The name of each option that was given and is valid.
    pub keys: Vec<Ident>,
    /// Whether a `via`, `with` or `max` was refused, so that the field's type may look wrong too.
    pub lacks_conversion: bool,

    pub layout: Option<LitStr>,
    /// `name` or `rename`.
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
    pub krate: Option<TokenStream>,

    pub shaders: Vec<Given<LitStr>>,
    pub defines: Vec<(String, String)>,
    pub undefined: Vec<Ident>,
    pub include_dirs: Vec<String>,
    pub preludes: Vec<String>,
    pub packages: Vec<(String, String)>,
    pub c_preprocessor: bool,
    pub compiled_from: Option<ubo_layout::SourceLanguage>,
    /// Whether the shader says `requires uniform_buffer_standard_layout`.
    pub lifts_uniform_constraints: bool,
    /// Whether the block is a WGSL variable that is no struct.
    pub is_bare: bool,
    /// The error for a use of constant offsets, where no driver could give the offsets either.
    pub why_not_constant: Option<LitStr>,
    /// For a struct that `include_blocks!` wrote: the files that it came from, for an audit.
    #[cfg_attr(not(feature = "audit"), allow(dead_code))]
    pub generated_from: Option<TokenStream>,
    pub vulkan: Option<Ident>,
    /// Each constant's name or id, and its value.
    pub specialized: Option<Given<Vec<(String, u32)>>>,
    pub only: Option<Vec<Ident>>,
    pub derives: Vec<Path>,
    pub math: Option<Ident>,

    pub skip: Option<Ident>,
    /// The number of levels; 0 if it is not given.
    pub array: usize,
    /// With `max = _`, a constant of ubo-core stands for the length.
    pub max: Option<Given<Expr>>,
    pub len_of: Option<Given<Ident>>,
    pub via: Option<Given<Type>>,
    pub like: Option<Type>,
    pub unchecked: Option<Ident>,
    pub with: Option<Given<TokenStream>>,
    pub each: Option<Ident>,
    pub narrow: Option<Ident>,
    pub size: Option<Given<usize>>,
    pub row_major: Option<Ident>,
    pub column_major: Option<Ident>,
    pub offset: Option<Given<usize>>,
    pub align: Option<Given<usize>>,
}
