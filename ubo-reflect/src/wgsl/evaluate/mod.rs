//! Evaluates one item, that is one declaration, to the type or the constant value that it stands
//! for.
//!
//! The caller has already looked up the names in the item, and evaluated the items that they stand
//! for. So nothing here recurses from one declaration into another.
//!
//! - `evaluator` has the state and the shared errors.
//! - `items` has the entry points, and reads each kind of declaration but a struct.
//! - `structs` reads a struct's members.
//! - `expressions` reads types and constant expressions.

mod evaluator;
mod expressions;
mod items;
mod structs;

pub(super) use evaluator::{ItemEvaluator, Meaning};
