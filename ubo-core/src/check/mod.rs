//! Compile errors that need real types and numbers, which the macro does not have.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "public for generated code only")]

mod advice;
mod agreement;
mod bytes;
mod comparison;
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
pub use bytes::{ByteComparison, Difference, Packing, SwapSlot};
pub use comparison::Comparison;
pub use derives::{Derives, Free, NoDerive};
pub use functions::{Function, TakesOther, TakesReference, TakesValue};
pub use offset::{MemberStart, check_offset, member_starts};
pub use padding::{check_inner_padding, check_padding};
pub use portability::check_backends;
pub use shader::{check_element, require};
pub use wgsl::check_wgsl_member;
