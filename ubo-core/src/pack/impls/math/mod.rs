//! Other crates' vectors and matrices as members, one file for each crate.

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
