//! Each limit is far above real use. They keep a wrong file from hanging or crashing the compiler.

/// Tokens read, counting a file again each time it is included.
pub const TOKENS: usize = 4 << 20;
pub const INCLUDES: usize = 16_384;
pub const INCLUDE_DEPTH: usize = 64;
/// Tokens that macros take and make.
pub const EXPANSION: usize = 1 << 20;
/// Of `#if`, of macro calls inside arguments, and of parentheses and operators.
pub const NESTING: usize = 256;
