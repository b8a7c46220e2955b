//! Each source of a schema.

mod names;
mod report;
mod rust;
#[cfg(feature = "__reader")]
mod shader;

pub(crate) use names::Repeat;
pub(crate) use report::Report;
#[cfg(feature = "audit")]
pub(crate) use shader::Surroundings;
