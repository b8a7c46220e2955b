//! A [`Schema`] is the run-time description of one block: its members' names and types, and where
//! their bytes lie. A driver's report, a shader and a Rust struct each give one. The code that uses
//! a schema hardly cares which, except to word a type or a cure (the edit that an error offers). It
//! is all plain data, and nothing here calls GL.
//!
//! A schema holds two trees of the same shape. A [`Record`] has the names and types, and a
//! `ubo_layout::Place` has the offsets and strides. A member is *inactive*, and its place absent,
//! if the driver has dropped it because no shader reads it.
//!
//! | to | see |
//! | --- | --- |
//! | make a schema | `description` for the type, `sources` for its makers, `catalog` for all of a shader's |
//! | match a Rust type with it by name | `matching` |
//! | check a Rust type against it | `checked_type`, which calls `compare`, `bytes` and `binding` |
//! | follow a path such as `lights[2].color` | `path` |
//! | list and print its members as GL does | `info`, `listing`, `printing` |
//! | word a mismatch | `mismatch`, `side_by_side`, `column` |
//! | work with its places | `places`, `interleaving` |

#![forbid(unsafe_code)]

mod binding;
mod bytes;
mod catalog;
mod checked_type;
mod column;
mod compare;
mod description;
mod info;
mod interleaving;
mod listing;
mod matching;
mod mismatch;
mod path;
mod places;
mod printing;
mod side_by_side;
mod sources;

pub(crate) use binding::check_binding;
#[cfg(feature = "audit")]
pub(crate) use bytes::OutlinedBlock;
pub use bytes::check_description;
pub(crate) use catalog::Catalog;
pub(crate) use checked_type::CheckedType;
pub(crate) use compare::check_against;
pub use description::Schema;
pub(crate) use description::{BlockHead, OffsetSource, Sizes};
pub use info::{BlockInfo, MemberInfo};
#[cfg(feature = "audit")]
pub(crate) use matching::match_fields;
pub(crate) use matching::{Host, match_block, match_struct, match_value};
pub use path::Found;
pub(crate) use places::{At, lay_out};
#[cfg(feature = "audit")]
pub(crate) use sources::Surroundings;
pub(crate) use sources::{Repeat, Report};
pub(crate) use ubo_layout::{nearest, quoted_list};
pub(crate) use ubo_reflect::{Declaration, Declared, Record};
