//! The walk: it visits a value and its bytes side by side, to measure, write or read. `pack/mod.rs`
//! explains a visit, and its contract V1 to V4.
//!
//! | file | job |
//! | --- | --- |
//! | `pass.rs` | What a visit does, as a type. |
//! | `cursor.rs`, `slots.rs`, `state.rs` | Where a visit is, and what it remembers. |
//! | `visit.rs`, `derived.rs` | The trait `Pack` and the visit of a struct; what else a derive implements. |
//! | `arrays/` | The visit of an array's elements. |
//! | `leaf.rs`, `store.rs`, `load.rs` | The visit of a scalar, a vector or a matrix. |
//! | `bytes.rs` | The macros that move a few bytes. |
//! | `verbatim.rs` | Notes a slice that can be uploaded with no copy. |

#[macro_use]
pub(super) mod bytes;

pub(super) mod arrays;
pub(super) mod cursor;
pub(super) mod derived;
pub(super) mod leaf;
mod load;
pub(super) mod pass;
pub(super) mod slots;
pub(super) mod state;
mod store;
pub(super) mod verbatim;
pub(super) mod visit;
