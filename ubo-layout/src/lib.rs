//! The scalars, layouts and layout rules of [ubo-core](https://docs.rs/ubo-core). Depend on that
//! crate: nothing here is stable.
//!
//! The rules are `const fn`, so the macros, the readers and packing all use this one definition. It
//! has no `unsafe`, but ubo-core's kernel relies on much of it, and its `pack/mod.rs` says on what.

#![doc(hidden)]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "std")]
extern crate std;

mod api;
mod backends;
mod glsl_names;
mod names;
mod node_table;
mod numbers;
mod options;
mod outline;
mod place;
#[cfg(feature = "std")]
mod placing;
mod rules;
mod scalar;
mod sizes;
mod standard;
#[cfg(feature = "std")]
mod suggestions;
mod text;
#[cfg(feature = "std")]
mod type_tree;
mod types;
mod words;

pub use backends::Misreading;
pub use options::{Backends, BlockKind, Language, Qualifier, SourceLanguage, StructOptions};
pub use outline::{Column, Form, Node, Outline, vocabulary_entry};
pub use place::{Place, Shape};

pub use api::Api;
pub use glsl_names::{glsl_dimensions, is_opaque_type, opaque_shape};
pub use names::{is_identifier, is_padding, same_text};
pub use node_table::nodes_of;
pub use numbers::number_at;
pub use rules::{Extent, Placer, Rules};
pub use scalar::{Basic, Scalar, Width};
pub use sizes::{BlockSizes, Placed, WORD};
pub use standard::{Standard, round_up};
pub use text::Text;
pub use types::{ANY_LENGTH, Kind, Length, MAX_SIZE, Member, Memory, Origin, OwnField, Type};
pub use words::{Word, is_letters, is_number, join_phrases, number_word, phrase_of, spelling};
#[cfg(feature = "std")]
pub use {
    names::snake_case,
    node_table::node_table,
    numbers::number_table,
    outline::vocabulary,
    suggestions::{nearest, quoted_list, shown},
    type_tree::{TypeLayer, TypeTree},
    words::{PaddingSign, words},
};
