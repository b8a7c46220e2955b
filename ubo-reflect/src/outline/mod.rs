//! Turns a block into an *outline*: flat tables that a `const fn` can walk, which ubo-core compares
//! a Rust struct with. A `Record` whose members have their offsets goes in, and [`OutlineTables`]
//! come out. The macros write the tables into the user's crate as constants, and checks at run time
//! use them as they are. `ubo_layout::Outline` defines their format.
//!
//! A constant is evaluated slowly and cannot allocate, so all the work on text is done here: each
//! name is split into hashed words, and each piece of a possible error message is written out.
//!
//! - `tables` has the result.
//! - `builder` walks the block and fills the tables.
//! - `names` counts the words of all the names inside each struct.

mod builder;
mod names;
mod tables;

pub use builder::Counterpart;
pub use tables::OutlineTables;
