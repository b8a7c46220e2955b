//! A shader's block as constants, which ubo-core compares with Rust types.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use ubo_layout::{BlockKind, node_table};
use ubo_reflect::{DeclaredBlock, Entry, OutlineTables};

use crate::attr::Options;

pub fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(__ubo::None), |value| quote!(__ubo::Some(#value)))
}

/// The Rust side of a comparison.
pub struct Host<'a> {
    /// The description of the struct.
    pub rust: TokenStream,
    /// Its `Packing`, if ubo packs it at constant offsets.
    pub packing: Option<TokenStream>,
    pub options: &'a Options,
}

/// A `ByteComparison` of `host` with `entry`, which has these `tables` and takes `needed` bytes.
pub fn byte_comparison(
    Host { rust, packing, options }: Host,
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
