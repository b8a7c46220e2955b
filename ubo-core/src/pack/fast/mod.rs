//! The fast paths: quicker ways to move the same bytes as the plain walk does. The walk asks each
//! whether it applies, mostly in a constant, and does the work itself if not.
//!
//! | file | what it speeds up |
//! | --- | --- |
//! | `group.rs` | Neighbouring members with no padding between them become one copy. |
//! | `shuffle.rs`, `plan.rs` | Padding, reordering and transposing are done in vector registers. |
//! | `wide.rs` | Large structs and arrays get a second copy of their code, for AVX2. |
//! | `registers.rs` | A small read goes through registers, straight into its `Result`. |
//! | `flat.rs` | Under a table, a long array of simple structs is written member by member. |
//!
//! All but the last serve constant rules, and only in an optimised build.

pub(super) mod flat;
pub(super) mod group;
pub(super) mod plan;
pub(super) mod registers;
pub(super) mod shuffle;
pub(super) mod wide;
