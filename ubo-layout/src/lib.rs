//! The scalars, layouts and layout rules of [ubo-core](https://docs.rs/ubo-core). Depend on that
//! crate: nothing here is stable.
//!
//! The rules are `const fn`, so the macros, the shader readers and packing all use this one
//! definition. The crate has no `unsafe` code, but ubo-core's kernel relies on much of it, and that
//! kernel's `pack/mod.rs` says on what.
//!
//! | files | subject |
//! | --- | --- |
//! | `scalar`, `glsl_names` | Scalars, vectors and matrices, and the names of GLSL's types. |
//! | `types`, `member`, `holds`, `own_field` | The description of a Rust type in a shader's terms. |
//! | `options` | What `#[ubo(...)]` says about a whole block. |
//! | `standard`, `rules`, `sizes`, `verbatim` | Offsets, strides and sizes under each constant layout. |
//! | `api`, `backends` | What OpenGL, Vulkan and wgpu demand of a block beyond its layout. |
//! | `place`, `placing`, `type_tree` | Tables of offsets, which can hold a driver's layout too. |
//! | `outline`, `node_table`, `numbers` | A shader's block as flat tables that a `const fn` can walk. |
//! | `names`, `words` | Tests on names, and names as hashed words. |
//! | `text`, `suggestions` | The wording of errors. |

#![doc(hidden)]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "std")]
extern crate std;

mod api;
mod backends;
mod glsl_names;
mod holds;
mod member;
mod names;
mod node_table;
mod numbers;
mod options;
mod outline;
mod own_field;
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
mod verbatim;
mod words;

pub use api::Api;
pub use backends::Misreading;
pub use glsl_names::{glsl_dimensions, is_opaque_type, opaque_shape};
pub use names::{is_identifier, is_padding, same_text};
pub use node_table::nodes_of;
pub use numbers::number_at;
pub use options::{Backends, BlockKind, Language, Qualifier, SourceLanguage, StructOptions};
pub use outline::{Column, Form, Node, Outline, vocabulary_entry};
pub use own_field::OwnField;
pub use place::{Place, Shape};
pub use rules::{Extent, Placer, Rules};
pub use scalar::{Basic, Scalar, Width};
pub use sizes::{BlockSizes, Placed, WORD};
pub use standard::{Standard, round_up};
pub use text::Text;
pub use types::{ANY_LENGTH, Kind, Length, MAX_SIZE, Member, Memory, Origin, Type};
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
