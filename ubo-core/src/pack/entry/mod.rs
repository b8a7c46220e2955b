//! The ways in: the safe functions that check lengths and then start a visit.

mod build;
pub(super) mod destination;
pub(super) mod elements;
#[cfg(feature = "std")]
pub(super) mod fetch;
pub(super) mod fixed;
#[cfg(feature = "std")]
pub(super) mod located;
pub(super) mod measured;
#[cfg(feature = "std")]
pub(super) mod part;
#[cfg(feature = "std")]
pub(super) mod table;
