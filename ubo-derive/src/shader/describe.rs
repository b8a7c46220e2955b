//! A shader's members as constants, which ubo-core compares with Rust types.

use std::collections::HashMap;
use std::sync::Arc;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use ubo_layout::{Api, Basic, BlockKind, Form, Language, Node};
use ubo_reflect::{Declaration, OutlineTables, Record, Shader, Spacing};

use super::target::Target;
use crate::attr::Options;

/// Gives each struct one constant, however often it is used.
#[derive(Default)]
pub struct Constants {
    pub items: TokenStream,
    count: usize,
    /// Each `Arc` is kept, so that no later struct gets its address.
    structs: HashMap<*const Record, (Ident, Arc<Record>)>,
}

pub fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(__ubo::None), |value| quote!(__ubo::Some(#value)))
}

fn basic(Basic { scalar, columns, rows }: Basic) -> TokenStream {
    let scalar = scalar as usize;
    quote!(__ubo::Basic::new(__ubo::Scalar::ALL[#scalar], #columns, #rows))
}

/// A `ByteComparison` of the type `rust` with `target`, and the number of its nodes. `rules` pack
/// the type, if it is packed. The error is a message.
pub fn byte_comparison(
    rust: &TokenStream,
    rules: Option<TokenStream>,
    options: &Options,
    Target { entry, .. }: &Target,
    shader: &Shader,
) -> Result<(TokenStream, usize), String> {
    let block = &entry.block;
    let OutlineTables { nodes, words, vocabulary, wording } =
        OutlineTables::new(block, block.is_bare, shader.language, &shader.usage)?;
    let (words, vocabulary) = (Literal::byte_string(&words), Literal::byte_string(&vocabulary));
    let (count, nodes) = (nodes.len(), nodes.iter().map(node));
    let label = format!("`{}`{}", entry.label(), entry.at.phrase());
    let api = Api::of(shader.language, shader.is_vulkan);
    let needed = api.least_buffer(entry.kind, block.size, block.size_in_wgsl());
    let offset = optional(options.offset.as_ref().map(|offset| offset.value));
    let (rules, stride) = (optional(rules), optional(block.stride));
    let allow_inactive = options.allow_inactive.is_some();
    let is_push_constant = entry.kind == BlockKind::PushConstant;
    let comparison = quote! {
        __ubo::ByteComparison {
            rust: #rust, rules: #rules, allow_inactive: #allow_inactive, offset: #offset,
            outline: __ubo::Outline {
                nodes: &[#(#nodes),*], words: #words, vocabulary: #vocabulary, wording: #wording,
            },
            block: #label, is_push_constant: #is_push_constant, needed: #needed, stride: #stride,
        }
    };
    Ok((comparison, count))
}

fn node(node: &Node) -> TokenStream {
    let Node { spelling, words: (first_word, words), line, needs_namesake, offset, span, form } =
        *node;
    let form = match form {
        Form::Basic(ty, (columns, scalars)) => {
            let ty = basic(ty);
            quote!(Basic(#ty, (#columns, #scalars)))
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

impl Constants {
    /// Adds a constant of type `ty`, and gives its name.
    pub fn add(&mut self, ty: TokenStream, value: TokenStream) -> Ident {
        let ident = format_ident!("__UBO_SHADER_{}", self.count);
        self.count += 1;
        self.items.extend(quote!(#[allow(long_running_const_eval)] const #ident: #ty = #value;));
        ident
    }

    /// Adds the members of `record`, in the order of their offsets, which count from `start`.
    pub fn describe(&mut self, record: &Record, start: usize, language: Language) -> Ident {
        let members = record.by_offset().into_iter();
        let members: Vec<_> = members.map(|it| self.member(record, it, start, language)).collect();
        self.add(quote!(&[__ubo::ShaderMember]), quote!(&[#(#members),*]))
    }

    fn structure(&mut self, record: &Arc<Record>, language: Language) -> TokenStream {
        if !self.structs.contains_key(&Arc::as_ptr(record)) {
            let ident = self.describe(record, 0, language);
            self.structs.insert(Arc::as_ptr(record), (ident, record.clone()));
        }
        self.structs[&Arc::as_ptr(record)].0.to_token_stream()
    }

    fn member(
        &mut self,
        holder: &Record,
        member: &Declaration,
        start: usize,
        language: Language,
    ) -> TokenStream {
        let Declaration { name, ty, spacing, .. } = member;
        let Spacing { offset, strides, matrix_stride, row_major } = spacing;
        let inner = member.inner_record();
        let members = inner.map_or(quote!(&[]), |record| self.structure(record, language));
        let basic = optional(ty.innermost().as_basic().map(basic));
        let leads_here = |plain: &&str| holder.index_of(plain) == holder.index_of(name);
        let plain_name = member.plain_name.as_deref().filter(leads_here).unwrap_or_default();
        let name = if member.is_nameless { "" } else { &**name };
        let type_name = ty.name(language);
        let declaration = member.spelled(language);
        let location = member.at.to_string();
        let is_nameless = member.is_nameless;
        let holds_nameless = inner.is_some_and(|record| record.is_nameless());
        let lengths = ty.lengths().map(optional);
        let specialized_by = member.specialized_by.as_deref().unwrap_or_default();
        let offset = start + offset;
        let options = match (language, member.offset, member.align) {
            (_, None, Some(align)) => format!("`#[ubo(align = {align})]`"),
            (Language::Wgsl, ..) => {
                "the shader's `@size` as `#[ubo(size = ...)]` on the field before".into()
            }
            (_, Some(_), _) => format!("`#[ubo(offset = {offset})]`"),
            (_, None, None) => String::new(),
        };
        quote! {
            __ubo::ShaderMember {
                name: #name, plain_name: #plain_name, type_name: #type_name,
                declaration: #declaration, location: #location, basic: #basic, members: #members,
                is_nameless: #is_nameless, holds_nameless: #holds_nameless,
                lengths: &[#(#lengths),*], specialized_by: #specialized_by,
                offset: #offset, strides: &[#(#strides),*],
                matrix_stride: #matrix_stride, row_major: #row_major, options: #options,
            }
        }
    }
}
