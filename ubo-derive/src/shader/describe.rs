//! A shader's members as constants, which ubo-core compares with Rust types.

use std::collections::HashMap;
use std::sync::Arc;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use ubo_reflect::{Language, Member, Struct};

/// Gives each struct one constant, however often it is used.
#[derive(Default)]
pub struct Constants {
    pub items: TokenStream,
    count: usize,
    /// Each `Arc` is kept, so that no later struct gets its address.
    structs: HashMap<*const Struct, (Ident, Arc<Struct>)>,
}

fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or_else(|| quote!(__ubo::None), |value| quote!(__ubo::Some(#value)))
}

impl Constants {
    /// The name of a constant with these members, whose offsets count from `start`.
    pub fn describe(&mut self, members: &[&Member], start: usize, language: Language) -> Ident {
        let members: Vec<_> =
            members.iter().map(|member| self.member(member, start, language)).collect();
        let ident = format_ident!("__UBO_SHADER_{}", self.count);
        self.count += 1;
        self.items.extend(quote!(const #ident: &[__ubo::ShaderMember] = &[#(#members),*];));
        ident
    }

    fn member(&mut self, member: &Member, start: usize, language: Language) -> TokenStream {
        let Member { place, base, .. } = member;
        let members = base.as_struct().map_or(quote!(&[]), |declared| {
            if !self.structs.contains_key(&Arc::as_ptr(declared)) {
                let ident = self.describe(&declared.by_offset(), 0, language);
                self.structs.insert(Arc::as_ptr(declared), (ident, declared.clone()));
            }
            let (ident, _) = &self.structs[&Arc::as_ptr(declared)];
            quote!(#ident)
        });
        let basic = optional(base.basic().map(|(scalar, columns, rows)| {
            // ubo-core's scalars have the same names.
            let scalar = format_ident!("{scalar:?}");
            quote!(__ubo::Basic::new(__ubo::Scalar::#scalar, #columns, #rows))
        }));
        let name = &*member.name;
        let type_name = member.type_name(language);
        let declaration = declaration(member, language);
        let location = member.at.to_string();
        let is_nameless = base.as_struct().is_some_and(|declared| declared.is_nameless);
        let lengths = member.lengths.iter().map(|len| optional(len.map(|len| quote!(#len))));
        let specialized_by = member.specialized_by.as_deref().unwrap_or_default();
        let offset = start + place.offset;
        let options = match (language, member.offset, member.align) {
            (_, None, Some(align)) => format!("`#[ubo(align = {align})]`"),
            (Language::Wgsl, ..) => {
                "the shader's `@size` as `#[ubo(size = ...)]` on the field before".into()
            }
            (_, Some(_), _) => format!("`#[ubo(offset = {offset})]`"),
            (_, None, None) => String::new(),
        };
        let ubo_reflect::Place { strides, matrix_stride, row_major, .. } = place;
        quote! {
            __ubo::ShaderMember {
                name: #name, type_name: #type_name, declaration: #declaration, location: #location, basic: #basic,
                members: #members, is_nameless: #is_nameless, lengths: &[#(#lengths),*], specialized_by: #specialized_by,
                offset: #offset, strides: &[#(#strides),*], matrix_stride: #matrix_stride, row_major: #row_major, options: #options,
            }
        }
    }
}

/// As in `vec3[4] lights`, or `lights: array<vec3<f32>, 4>`.
pub fn declaration(member: &Member, language: Language) -> String {
    match language {
        Language::Wgsl => format!("{}: {}", member.name, member.type_name(language)),
        _ => format!("{} {}", member.type_name(language), member.name),
    }
}
