//! The GLSL reader alone.

mod declarations;
mod doubts;
mod errors;
mod host_names;
mod includes;
mod lengths;
mod limits;
mod macros;
mod random_conditions;
mod reading;
