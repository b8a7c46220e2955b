//! The GLSL reader, on text in memory and on the files of tests/shaders.
//!
//! Most tests declare a block `B`, and compare its members with a string: `float[4] x@3` is a
//! member `x` of type `float[4]` that is declared on line 3. `reading` has the helpers that give
//! such strings.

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
