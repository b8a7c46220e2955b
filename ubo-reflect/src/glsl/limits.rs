//! The limits on one reading of a GLSL shader.
//!
//! A few lines of macros or includes can expand without bound, and the reader runs inside the Rust
//! compiler. These limits turn such a file into an error instead of a hang or a stack overflow.
//! Each is far above what real shaders use.

/// The most tokens that are read, counting a file again each time it is included.
pub const TOKENS: usize = 4 << 20;
/// The most includes and imports that are met, counting repeats.
pub const INCLUDES: usize = 16_384;
/// The most includes inside one another.
pub const INCLUDE_DEPTH: usize = 64;
/// The most tokens that macro calls take as arguments and produce, all together.
pub const EXPANSION: usize = 1 << 20;
/// The deepest nesting of `#if`s, of macro calls inside arguments, and of parentheses and
/// operators. Each of the three is counted separately.
pub const NESTING: usize = 256;
