//! The paths that `field!` makes, and where they lead in a table.

pub(super) mod field;
pub(super) mod path;
pub(super) mod route;
