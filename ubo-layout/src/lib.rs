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

mod backends;
mod names;
mod options;
mod outline;
mod place;
#[cfg(feature = "std")]
mod placing;
mod rules;
mod scalar;
mod sizes;
#[cfg(feature = "std")]
mod suggestions;
mod tables;
mod text;
mod types;
mod words;

pub use backends::{Backends, Misreading};
pub use options::{BlockKind, Language, Options, Qualifier, SourceLanguage};
pub use outline::{Column, Form, Node, Outline, vocabulary_entry};
pub use place::{Place, Shape};

pub use names::{is_identifier, is_padding, same_text};
pub use rules::{Extent, Placer, Rules, Standard, round_up};
pub use scalar::{Basic, Scalar, Width};
pub use sizes::{Api, BlockSizes, Placed, WORD};
pub use tables::{nodes_of, number_at};
pub use text::Text;
pub use types::{ANY_LENGTH, Kind, Length, MAX_SIZE, Member, Memory, Origin, OwnField, Type};
pub use words::{Word, is_letters, is_number, join_phrases, number_word, phrase_of, spelling};
#[cfg(feature = "std")]
pub use {
    names::snake_case,
    outline::vocabulary,
    suggestions::{nearest, quoted_list, shown},
    tables::{node_table, number_table},
    words::{PaddingSign, words},
};
