//! Checks what doctests cannot: that the manual's errors are the real ones, that the files that it
//! shows are those that get compiled, and that its links lead somewhere. The errors that take a
//! driver are checked in tests/drivers.

mod errors;
mod files;
mod links;
mod page;
#[path = "../../support/scratch.rs"]
mod scratch;
