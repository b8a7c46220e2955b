//! The fast paths: quicker ways to move the same bytes as the walk does.

pub(super) mod flat;
pub(super) mod group;
pub(super) mod plan;
pub(super) mod shuffle;
pub(super) mod wide;
