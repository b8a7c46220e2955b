//! `include_blocks!`: structs with the derives on, straight from a shader file.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::parse::ParseStream;
use syn::{LitStr, Token};

use super::rust_names::{Namespace, plain_doc};
use crate::errors::Errors;
use crate::options::{Options, Place};
use crate::reader::{Base, Declared, Location, Member, Shader, Struct};

/// The input is `$crate, "path", options`.
pub fn include_blocks(input: ParseStream) -> syn::Result<TokenStream> {
    const USAGE: &str =
        "expected `include_blocks!(\"shaders/a.frag\", defines(...), include_dirs(...))`";
    let krate: TokenTree = input.parse()?;
    input.parse::<Token![,]>()?;
    let path: LitStr = input.parse().map_err(|error| syn::Error::new(error.span(), USAGE))?;
    input.parse::<Option<Token![,]>>()?;
    let (mut options, mut errors) = (Options::default(), Errors::default());
    options.parse_list(input, Place::Include, &mut errors)?;

    let mut writer = Writer {
        krate,
        items: TokenStream::new(),
        names: Namespace::default(),
        written: HashMap::new(),
        structs: HashMap::new(),
    };
    if errors.count() == 0 {
        let outcome = super::read(&path, &options, &mut writer.items);
        for message in outcome.map_or_else(|message| vec![message], |shader| writer.shader(&shader))
        {
            errors.at(&path, message);
        }
    }
    writer.items.extend(errors.into_tokens());
    Ok(writer.items)
}

struct Writer {
    krate: TokenTree,
    items: TokenStream,
    names: Namespace,
    /// Each declaration so far, without comments. A file with several stages repeats them.
    written: HashMap<String, Ident>,
    structs: HashMap<*const Struct, Ident>,
}

impl Writer {
    /// Writes every block that it can, and returns the errors of the others, each once.
    fn shader(&mut self, shader: &Shader) -> Vec<String> {
        let mut errors: Vec<String> =
            shader.blocks.iter().filter_map(|block| self.block(block).err()).collect();
        errors.extend(shader.blocks.is_empty().then(|| shader.empty()));
        errors.dedup();
        errors
    }

    fn block(&mut self, Declared { name, is_storage, at, block }: &Declared) -> Result<(), String> {
        let block = block.as_ref()?;
        let layout = block.layout.unwrap_or("shared");
        let (derive, supported) = match is_storage {
            true => ("StorageBlock", &["std430"][..]),
            false => ("UniformBlock", &["std140", "shared", "packed"][..]),
        };
        if !supported.contains(&layout) {
            return Err(format!(
                "`{name}` at {at} has the layout `{layout}`, which a `{derive}` cannot: write `layout({})` in the shader",
                supported[0]
            ));
        }
        let mut options = quote!(layout = #layout,);
        options.extend(block.instance.as_deref().map(|instance| quote!(instance = #instance,)));
        options.extend(block.binding.map(|binding| quote!(binding = #binding,)));
        self.item(name, at, derive, options, &block.members);
        Ok(())
    }

    fn structure(&mut self, declared: &Rc<Struct>) -> Ident {
        if let Some(ident) = self.structs.get(&Rc::as_ptr(declared)) {
            return ident.clone();
        }
        let ident = self.item(
            &declared.name,
            &declared.at,
            "GlslStruct",
            TokenStream::new(),
            &declared.members,
        );
        self.structs.insert(Rc::as_ptr(declared), ident.clone());
        ident
    }

    fn item(
        &mut self,
        name: &str,
        at: &Location,
        derive: &str,
        options: TokenStream,
        members: &[Member],
    ) -> Ident {
        let idents = Namespace::fields(members.iter().map(|member| &*member.name));
        let fields: Vec<_> =
            members.iter().zip(idents).map(|(member, ident)| self.field(member, &ident)).collect();
        let (krate, derive) = (&self.krate, format_ident!("{derive}"));
        let head =
            quote!(#[derive(#krate::#derive)] #[ubo(crate = #krate, name = #name, #options)]);
        let ident =
            self.written.entry(quote!(#head #(#fields)*).to_string()).or_insert_with(|| {
                let ident = self.names.claim(name);
                let doc = plain_doc(&format!("{name}, as declared at {at}."));
                let docs = members.iter().map(|member| {
                    let comment = member.comment.as_deref().filter(|comment| !comment.is_empty());
                    plain_doc(comment.unwrap_or(&format!("{} {}", member.type_name(), member.name)))
                });
                let holds_vec = members.iter().any(|member| member.lengths.contains(&None));
                let copy = (!holds_vec).then(|| quote!(::core::marker::Copy));
                self.items.extend(quote! {
                    #[doc = #doc]
                    #[derive(::core::fmt::Debug, ::core::cmp::PartialEq)]
                    #[derive(::core::clone::Clone, #copy)]
                    #[allow(dead_code, non_camel_case_types, non_snake_case)]
                    #head
                    pub struct #ident {
                        #(#[doc = #docs] #fields,)*
                    }
                });
                ident
            });
        ident.clone()
    }

    fn field(&mut self, member: &Member, ident: &Ident) -> TokenStream {
        let krate = self.krate.clone();
        let array =
            |element: TokenStream, len: Option<usize>| match len.map(Literal::usize_unsuffixed) {
                Some(len) => quote!([#element; #len]),
                None => quote!(#krate::__private::Vec<#element>),
            };
        let base = match &member.base {
            Base::Struct(declared) => quote::ToTokens::into_token_stream(self.structure(declared)),
            Base::Basic { scalar, columns, rows } => {
                let scalar = match *scalar {
                    "float" => quote!(f32),
                    "double" => quote!(f64),
                    "int" => quote!(i32),
                    "uint" => quote!(u32),
                    _ => quote!(bool),
                };
                let sizes = [*rows, *columns].into_iter().filter(|&size| size > 1);
                sizes.fold(quote!(::core::primitive::#scalar), |inner, size| {
                    array(inner, Some(size.into()))
                })
            }
        };
        let ty = member.lengths.iter().rev().fold(base, |element, len| array(element, *len));
        let (name, levels) = (&*member.name, member.lengths.len());
        let mut options = quote!(rename = #name,);
        options.extend((levels > 0).then(|| quote!(array = #levels,)));
        options.extend(member.row_major.then(|| quote!(row_major,)));
        options.extend(member.offset.map(|offset| quote!(offset = #offset,)));
        options.extend(member.align.map(|align| quote!(align = #align,)));
        quote!(#[ubo(#options)] pub #ident: #ty)
    }
}
