//! Many sources, one description. Each file of `sources` makes a [`Schema`], and nothing after that
//! asks where one came from, except to spell a type or a cure. It is all plain data, with no GL
//! call.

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
pub(crate) use description::{Head, OffsetSource, Sizes};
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
