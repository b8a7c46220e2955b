//! The checks and the arithmetic that say which bytes a visit may touch. There is no `unsafe` code
//! here, but the kernel's safety rests on every file.
//!
//! | file | question that it answers |
//! | --- | --- |
//! | `size.rs` | How many bytes does a block take, and how many elements do some bytes hold? |
//! | `fits.rs` | Do these places have the shape of this type, and stay within their bytes? |
//! | `checked.rs` | Is this table sound for a whole block, and which bytes must a write zero? |
//! | `run.rs` | Where are these elements of an array? |

#[cfg(feature = "std")]
pub(super) mod checked;
#[cfg(feature = "std")]
pub(super) mod fits;
pub(super) mod run;
pub(super) mod size;
