//! [`RawGl`], the back end that needs no GL crate. It loads its own function pointers from the
//! user's loader, and unlike glow it can ask about storage blocks.
//!
//! `functions` declares the GL functions in groups, `context` loads the groups that the current
//! context has, and `driver` implements `Driver` by calling them.

mod context;
mod driver;
mod functions;

pub use context::RawGl;
