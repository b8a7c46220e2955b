//! From what a driver or a shader's text says of a block to a table for a struct. It is all plain
//! data, with no GL call.

#![forbid(unsafe_code)]

mod compare;
mod info;
mod interleaving;
mod listing;
mod matching;
mod names;
mod report;
#[cfg(feature = "glsl")]
mod source;
mod suggestions;

pub(crate) use compare::{Compared, differences};
pub(crate) use info::print_table;
pub use info::{BlockInfo, MemberInfo};
pub(crate) use interleaving::Interleaving;
pub(crate) use listing::{list, unlisted};
pub(crate) use matching::{Matched, match_block, mismatch};
pub(crate) use report::{BlockLabel, OffsetSource, Repeat, Report, Reported};
#[cfg(feature = "glsl")]
pub(crate) use source::{Declaration, read_source};
pub(crate) use suggestions::nearest;
