//! Writes a shader's block as a constant expression, for ubo-core to compare with a Rust type.
//!
//! The block comes as an *outline*: flat tables that a `const fn` can walk. Each table is written
//! as one literal, which compiles much faster than an expression for each entry. The result is a
//! `ByteComparison`, which holds both sides.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use ubo_layout::{BlockKind, node_table};
use ubo_reflect::{DeclaredBlock, Entry, OutlineTables};

use crate::attr::UboOptions;

/// The expression for an `Option` that has `value`.
pub fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(__ubo::None), |value| quote!(__ubo::Some(#value)))
}

/// The Rust side of a comparison.
pub struct RustStructSide<'a> {
    /// The description of the struct.
    pub rust: TokenStream,
    /// An expression for the struct's `Packing`, if ubo packs it at constant offsets.
    pub packing: Option<TokenStream>,
    pub options: &'a UboOptions,
}

/// The expression for a `ByteComparison` of a Rust struct with `entry`, whose outline is `tables`.
/// The struct must take at least `needed` bytes.
pub fn byte_comparison(
    RustStructSide { rust, packing, options }: RustStructSide,
    entry: &Entry<DeclaredBlock>,
    tables: &OutlineTables,
    needed: usize,
) -> TokenStream {
    let OutlineTables { nodes, words, vocabulary, wording } = tables;
    let (words, vocabulary) = (Literal::byte_string(words), Literal::byte_string(vocabulary));
    let (count, nodes) = (nodes.len(), Literal::byte_string(&node_table(nodes)));
    let label = format!("`{}`{}", entry.label(), entry.at.phrase());
    let offset = optional(options.offset.as_ref().map(|offset| offset.value));
    let (packing, stride) = (optional(packing), optional(entry.block.stride));
    let allow_inactive = options.allow_inactive.is_some();
    let has_other_shaders = options.shaders.len() > 1;
    let is_push_constant = entry.kind == BlockKind::PushConstant;
    quote! {
        __ubo::ByteComparison {
            rust: #rust, packing: #packing, allow_inactive: #allow_inactive, offset: #offset,
            outline: __ubo::Outline {
                nodes: &__ubo::nodes_of::<#count>(#nodes), words: #words, vocabulary: #vocabulary,
                wording: #wording,
            },
            block: #label, is_push_constant: #is_push_constant,
            has_other_shaders: #has_other_shaders, needed: #needed, stride: #stride,
        }
    }
}
