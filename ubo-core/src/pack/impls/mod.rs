//! The implementations of `Pack` for every type but a derived struct. Each pairs a description with
//! a visit, and most visits only find the data and hand it to `walk/`.
//!
//! | file | types |
//! | --- | --- |
//! | `primitives.rs` | Scalars, and Rust arrays as vectors, matrices or arrays. |
//! | `math/` | The vectors and matrices of glam, mint, nalgebra and cgmath. |
//! | `pointers.rs` | Arrays behind `&`, `Box`, `Rc` or `Arc`. |
//! | `lists.rs` | Fields with `max = N`. |
//! | `tails.rs` | The run-time array that ends a storage block. |
//! | `counts.rs` | Fields with `len_of`, which hold the length of a list or a run-time array. |
//! | `convert.rs` | Types that are converted, by `AsGlsl`, `via` or `with`. |
//!
//! `as_glsl.rs` has the two traits that users see in place of `Pack`.

pub(super) mod as_glsl;
mod convert;
mod counts;
mod lists;
mod math;
mod pointers;
pub(super) mod primitives;
mod tails;
