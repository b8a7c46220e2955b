//! The paths that `field!` makes. A path names one *part* of a block, such as `lights[2].color`,
//! with no offset in it, so one path serves every program.
//!
//! `path.rs` builds a path step by step, while the compiler checks its types. The result is the
//! public `Field` of `field.rs`. `route.rs` holds its steps, and follows them through a table at
//! run time. `entry/part.rs` then writes or reads what they lead to.

pub(super) mod field;
pub(super) mod path;
pub(super) mod route;
