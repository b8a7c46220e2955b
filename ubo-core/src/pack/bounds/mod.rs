//! The safe arithmetic that keeps a visit inside its bytes.

#[cfg(feature = "std")]
pub(super) mod checked;
#[cfg(feature = "std")]
pub(super) mod fits;
pub(super) mod run;
pub(super) mod size;
