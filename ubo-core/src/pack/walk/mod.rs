//! The walk: it visits a value and its bytes side by side.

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
