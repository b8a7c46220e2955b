//! A shader's block as constants, in the terms in which ubo-core describes Rust types.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use ubo_glsl::{Base, Member, Scalar, Struct};

/// Gives each struct one constant, however often it is used.
#[derive(Default)]
pub struct Constants {
    pub items: TokenStream,
    count: usize,
    /// Each `Rc` is kept, so that no later struct gets its address.
    structs: HashMap<*const Struct, (Ident, Rc<Struct>)>,
}

impl Constants {
    /// The name of a constant that describes a struct or block.
    pub fn describe(&mut self, name: &str, members: &[Member]) -> Ident {
        let members: Vec<_> = members.iter().map(|member| self.member(member)).collect();
        let ident = format_ident!("__UBO_GLSL_{}", self.count);
        self.count += 1;
        self.items.extend(quote! {
            const #ident: &__ubo::Type = &__ubo::Type::structure(#name, const { &[#(#members),*] }, &[], __ubo::Origin::Converted, __ubo::memory_of::<()>());
        });
        ident
    }

    fn member(&mut self, member: &Member) -> TokenStream {
        let base = match &member.base {
            &Base::Basic { scalar, columns, rows } => basic(scalar, columns, rows),
            Base::Handle(_) => basic(Scalar::Uint64, 1, 1),
            Base::Struct(declared) => {
                if !self.structs.contains_key(&Rc::as_ptr(declared)) {
                    let ident = self.describe(&declared.name, &declared.members);
                    self.structs.insert(Rc::as_ptr(declared), (ident, declared.clone()));
                }
                let (ident, _) = &self.structs[&Rc::as_ptr(declared)];
                quote!(#ident)
            }
        };
        let ty = member.lengths.iter().rev().fold(base, |element, len| {
            let len = len.map_or_else(|| quote!(RunTime), |len| quote!(Exactly(#len)));
            quote!(const { &__ubo::Type::glsl(__ubo::Kind::Array(#element, __ubo::Length::#len)) })
        });
        let name = &*member.name;
        let location = member.at.to_string();
        let mut tokens = quote!(__ubo::Member::new(#name, #ty, 0).location(#location));
        tokens.extend(crate::expand::placement(
            member.row_major.then_some(true),
            member.offset,
            member.align,
        ));
        tokens
    }
}

fn basic(scalar: Scalar, columns: u8, rows: u8) -> TokenStream {
    // ubo-core's scalars have the same names.
    let scalar = format_ident!("{scalar:?}");
    quote!(const { &__ubo::Type::glsl(__ubo::Kind::Basic(__ubo::Basic::new(__ubo::Scalar::#scalar, #columns, #rows))) })
}
