//! Blocks that no Rust struct mirrors, such as a material whose members come from a file. A
//! [`DynamicBlock`] is a schema (a block's run-time description) with its bytes, and a string such
//! as `lights[2].color` names a part of it.
//!
//! There is no second packer here. A value's Rust type is matched with the member at its path, as a
//! struct is with a whole block, and the code in `pack` then writes it.
//!
//! | file | job |
//! | --- | --- |
//! | `builder` | makes a schema from a list of members |
//! | `block` | the type, its bytes and its length |
//! | `keys`, `field`, `values` | `set` and `get`; a path that was checked once; the Rust types that they take |
//! | `numbers`, `scalars` | any part as a list of `f64`; one scalar's bytes to and from a number |
//! | `reshape` | moves values to a block of another schema |
//! | `changes`, `undo` | records what was written; takes back a write that stops halfway |

#![forbid(unsafe_code)]

// Rustdoc lists `DynamicBlock`'s methods in the order of these modules.
mod block;
mod builder;
mod changes;
mod field;
mod keys;
mod numbers;
mod reshape;
mod scalars;
mod undo;
mod values;

pub use block::DynamicBlock;
pub use builder::SchemaBuilder;
pub(crate) use changes::{Unsent, Upload};
pub use field::DynamicField;
pub use values::DynamicValue;
