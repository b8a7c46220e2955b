//! The compile errors that need real types and numbers.
//!
//! A derive sees only tokens, so it cannot know a field's size, or what an alias stands for. It
//! emits constants and trait bounds that use this module instead, and the compiler evaluates those.
//! A constant fails by panicking with a message that it has built in a `Text`. A bound fails with
//! the message of its trait's `on_unimplemented`.
//!
//! These compare a struct with a shader:
//!
//! - `bytes` compares offsets and scalars. It serves `MatchesShader` and packed structs, and runs
//!   at run time too.
//! - `shader` has the checks of a packed struct that names a shader. `comparison` holds their
//!   input, `by_name` compares names and types, and `counts` checks the lengths of counted lists.
//!
//! These check a struct's layout on its own:
//!
//! - `agreement`: a struct that states no layout must be the same in std140 and std430.
//! - `offset` and `wgsl`: GLSL's and WGSL's rules for where a member may lie.
//! - `padding`: a padding field that was left over must not move other fields.
//! - `portability`: wgpu's OpenGL back end must read the block as WGSL does.
//!
//! These only replace a confusing error of the compiler by a clear one: `advice` for a field with
//! no shader type, `derives` for two derives on one struct, and `functions` for a wrong `with`.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "public for generated code only")]

mod advice;
mod agreement;
mod by_name;
mod bytes;
mod comparison;
mod counts;
mod derives;
mod functions;
mod offset;
mod padding;
mod portability;
mod shader;
mod wgsl;

pub use advice::{Borrowed, Last, NotNarrow, Optional, PointerSized, Small, Unbounded};
pub(crate) use agreement::require_agreement;
pub use agreement::{Fits, HasConstantSize, has_constant_size, layouts_agree};
pub use bytes::{ByteComparison, Difference, Packing, SwapEntry};
pub use comparison::PackedComparison;
pub use derives::{Derives, Free, NoDerive};
pub use functions::{Function, TakesOther, TakesReference, TakesValue};
pub use offset::{MemberStart, check_offset, member_starts};
pub use padding::{check_inner_padding, check_padding};
pub use portability::check_backends;
pub use shader::{check_element, require};
pub use wgsl::check_wgsl_member;
