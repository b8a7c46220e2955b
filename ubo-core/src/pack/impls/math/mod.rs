//! Makes other crates' vectors and matrices members of blocks, with one file for each crate, behind
//! that crate's features.
//!
//! A type whose memory is exactly its scalars, column after column, is listed in
//! `unsafe_stored_as!`, and is copied directly. `Mat3 => Float 3 x 3` there gives the scalar, the
//! columns and the rows. Any other type implements `AsGlsl`, and is converted. `own_bytes!` tells
//! `MatchesShader` what a type's own memory holds.

#[cfg(feature = "cgmath-018")]
mod cgmath;
#[cfg(any(
    feature = "glam-029",
    feature = "glam-030",
    feature = "glam-031",
    feature = "glam-032",
    feature = "glam-033",
    feature = "glam-034"
))]
mod glam;
#[cfg(feature = "mint")]
mod mint;
#[cfg(any(feature = "nalgebra-034", feature = "nalgebra-035"))]
mod nalgebra;
