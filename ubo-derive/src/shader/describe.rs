//! A shader's block as constants, which ubo-core compares with Rust types.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use ubo_layout::{Basic, BlockKind, Form, Node};
use ubo_reflect::{Block, Entry, OutlineTables};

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
    entry: &Entry<Block>,
    tables: &OutlineTables,
    needed: usize,
) -> TokenStream {
    let OutlineTables { nodes, words, vocabulary, wording } = tables;
    let (words, vocabulary) = (Literal::byte_string(words), Literal::byte_string(vocabulary));
    let nodes = nodes.iter().map(node);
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
                nodes: &[#(#nodes),*], words: #words, vocabulary: #vocabulary, wording: #wording,
            },
            block: #label, is_push_constant: #is_push_constant,
            has_other_shaders: #has_other_shaders, needed: #needed, stride: #stride,
        }
    }
}

fn node(node: &Node) -> TokenStream {
    let Node { spelling, words: (first_word, words), line, needs_namesake, offset, span, form } =
        *node;
    let form = match form {
        Form::Basic(Basic { scalar, columns, rows }, (column_stride, scalar_stride)) => {
            let scalar = format_ident!("{}", format!("{scalar:?}"));
            let ty = quote! {
                __ubo::Basic { scalar: __ubo::Scalar::#scalar, columns: #columns, rows: #rows }
            };
            quote!(Basic(#ty, (#column_stride, #scalar_stride)))
        }
        Form::Array { element, len, stride } => {
            let len = optional(len);
            quote!(Array { element: #element, len: #len, stride: #stride })
        }
        Form::Struct { first, len } => quote!(Struct { first: #first, len: #len }),
    };
    // The target's `usize` may be narrower than this program's.
    let span = if span == usize::MAX { quote!(__ubo::usize::MAX) } else { quote!(#span) };
    quote! {
        __ubo::Node {
            spelling: #spelling, words: (#first_word, #words), line: #line,
            needs_namesake: #needs_namesake, offset: #offset, span: #span, form: __ubo::Form::#form,
        }
    }
}
