//! `include_blocks!`: structs with the derives on, straight from shader files.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::{LitStr, Path, Token};
use ubo_glsl::{Base, Declared, Location, Member, Packing, Scalar, Struct};

use super::program::{self, Picked};
use super::rust_names::{Namespace, plain_doc};
use super::rust_types::RustType;
use crate::ast::Role;
use crate::attr::{Options, Place};
use crate::errors::Errors;

/// `derive(PartialEq)` nests one expression for each field. At about 5,340 that overflows the stack of Rust 1.95.
const MAX_FIELDS: usize = 5300;

/// The input is `$crate, "path", ..., options`.
pub fn include_blocks(input: ParseStream) -> syn::Result<TokenStream> {
    const USAGE: &str = "expected `include_blocks!(\"shaders/a.vert\", \"shaders/a.frag\", defines(...), include_dirs(...))`";
    let krate: TokenTree = input.parse()?;
    input.parse::<Token![,]>()?;
    let mut paths: Vec<LitStr> = Vec::new();
    while paths.is_empty() || input.peek(LitStr) {
        paths.push(input.parse().map_err(|error| syn::Error::new(error.span(), USAGE))?);
        input.parse::<Option<Token![,]>>()?;
    }
    let mut options = Options::default();
    let mut errors = Errors::default();
    let mut items = TokenStream::new();
    options.parse_list(input, Place::Include, &mut errors)?;
    if errors.count() > 0 {
        return Ok(errors.into_tokens());
    }

    let mut files = Vec::new();
    for path in &paths {
        match super::read(path, &options, &mut items) {
            Ok(shader) => files.push((path, shader)),
            Err(message) => errors.at(path, message),
        }
    }
    // A block that is missing may be in a file that could not be read.
    let mut later_errors = Errors::default();
    let picked = program::pick(
        &files,
        options.only.as_deref(),
        if errors.count() == 0 { &mut errors } else { &mut later_errors },
    );
    let mut writer = Writer {
        krate,
        options: &options,
        items,
        names: Namespace::default(),
        written: HashMap::new(),
        structs: HashMap::new(),
    };
    for block in &picked {
        if let Err(message) = writer.block(block) {
            errors.at(block.path, message);
        }
    }
    for (path, message) in program::doubts(&files, &picked) {
        writer.items.extend(super::warning(path, &message));
    }
    writer.items.extend(errors.into_tokens());
    Ok(writer.items)
}

struct Writer<'a> {
    krate: TokenTree,
    options: &'a Options,
    items: TokenStream,
    names: Namespace,
    /// Each declaration so far, without comments. Stages and files repeat them.
    written: HashMap<String, Ident>,
    structs: HashMap<*const Struct, Ident>,
}

fn is_named(path: &Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

impl Writer<'_> {
    fn block(&mut self, &Picked { declared, block, binding, .. }: &Picked) -> Result<(), String> {
        let Declared { name, is_storage, at, .. } = declared;
        let (role, derive) = if *is_storage {
            (Role::Storage, quote!(StorageBlock))
        } else {
            (Role::Uniform, quote!(UniformBlock))
        };
        let layout = block.layout.unwrap_or(Packing::Shared).word();
        if role.layout_named(layout).is_none() {
            return Err(format!(
                "`{name}` at {at} has the layout `{layout}`, which a `{derive}` cannot: write `layout({})` in the \
                 shader, or leave it out with `only(...)`",
                role.layouts()[0].word()
            ));
        }
        let mut options = quote!(layout = #layout,);
        options.extend(block.instance.as_deref().map(|instance| quote!(instance = #instance,)));
        options.extend(binding.map(|binding| quote!(binding = #binding,)));
        self.item(name, at, derive, options, &block.members).map(drop)
    }

    fn structure(&mut self, declared: &Rc<Struct>) -> Result<Ident, String> {
        if let Some(ident) = self.structs.get(&Rc::as_ptr(declared)) {
            return Ok(ident.clone());
        }
        let ident = self.item(
            &declared.name,
            &declared.at,
            quote!(GlslStruct),
            TokenStream::new(),
            &declared.members,
        )?;
        self.structs.insert(Rc::as_ptr(declared), ident.clone());
        Ok(ident)
    }

    fn item(
        &mut self,
        name: &str,
        at: &Location,
        derive: TokenStream,
        options: TokenStream,
        members: &[Member],
    ) -> Result<Ident, String> {
        if members.len() > MAX_FIELDS {
            return Err(format!(
                "`{name}` at {at} has {} members of its own, past the limit of {MAX_FIELDS} that Rust can derive \
                 for: group them in arrays or structs, or leave the block out with `only(...)`",
                members.len()
            ));
        }
        let idents = Namespace::fields(members.iter().map(|member| &*member.name));
        let types =
            members.iter().map(|member| self.rust_type(member)).collect::<Result<Vec<_>, _>>()?;
        let fields: Vec<_> = members
            .iter()
            .zip(&idents)
            .zip(&types)
            .map(|((member, ident), ty)| field(member, ident, ty))
            .collect();
        let krate = &self.krate;
        let head =
            quote!(#[derive(#krate::#derive)] #[ubo(crate = #krate, name = #name, #options)]);
        let key = quote!(#head #(#fields)*).to_string();
        if let Some(ident) = self.written.get(&key) {
            return Ok(ident.clone());
        }
        let ident = self.names.claim(name);
        self.written.insert(key, ident.clone());

        let doc = plain_doc(&format!("{name}, as declared at {at}."));
        let docs = members.iter().map(|member| {
            let comment = member.comment.as_deref().filter(|comment| !comment.is_empty());
            plain_doc(comment.unwrap_or(&format!("{} {}", member.type_name(), member.name)))
        });
        let holds_vec = members.iter().any(|member| member.lengths.contains(&None));
        let copy = (!holds_vec).then(|| quote!(::core::marker::Copy));
        let is_own = |path: &&Path| {
            ["Debug", "PartialEq", "Clone", "Copy", "Default"]
                .iter()
                .any(|name| is_named(path, name))
        };
        let more = self.options.derives.iter().filter(|path| !is_own(path));
        self.items.extend(quote! {
            #[doc = #doc]
            #[derive(::core::fmt::Debug, ::core::cmp::PartialEq, #(#more),*)]
            #[derive(::core::clone::Clone, #copy)]
            #head
            pub struct #ident {
                #(#[doc = #docs] #fields,)*
            }
        });
        // The standard derive stops at arrays of 32.
        if self.options.derives.iter().any(|path| is_named(path, "Default")) {
            let zeros = types.iter().map(|ty| &ty.zero);
            self.items.extend(quote! {
                #[automatically_derived]
                impl ::core::default::Default for #ident {
                    fn default() -> Self {
                        Self { #(#idents: #zeros),* }
                    }
                }
            });
        }
        Ok(ident)
    }

    fn rust_type(&mut self, member: &Member) -> Result<RustType, String> {
        let base = match &member.base {
            Base::Struct(declared) => {
                RustType::with_default(self.structure(declared)?.into_token_stream())
            }
            &Base::Basic { scalar, columns, rows } => {
                RustType::basic(scalar, columns, rows, self.options.math.as_ref())
            }
            Base::Handle(_) => RustType::basic(Scalar::Uint64, 1, 1, None),
        };
        let krate = &self.krate;
        Ok(member.lengths.iter().rev().fold(base, |element, len| match (len, &element.name) {
            (Some(len), _) => element.array(*len),
            (None, name) => RustType::with_default(quote!(#krate::__private::Vec<#name>)),
        }))
    }
}

fn field(member: &Member, ident: &Ident, RustType { name: ty, .. }: &RustType) -> TokenStream {
    let name = &*member.name;
    let levels = member.lengths.len();
    let mut options = quote!(rename = #name,);
    options.extend((levels > 0).then(|| quote!(array = #levels,)));
    options.extend(member.row_major.then(|| quote!(row_major,)));
    options.extend(member.offset.map(|offset| quote!(offset = #offset,)));
    options.extend(member.align.map(|align| quote!(align = #align,)));
    quote!(#[ubo(#options)] pub #ident: #ty)
}
