//! `include_blocks!`: structs with the derives on, straight from shader files.

use std::collections::HashMap;
use std::sync::Arc;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::{LitStr, Path, Token};
use ubo_reflect::{Base, Declared, Kind, Language, Location, Member, Packing, Scalar, Struct};

use super::describe::declaration;
use super::program::{self, Picked};
use super::rust_names::{Namespace, as_identifier, plain_doc};
use super::rust_types::RustType;

use crate::attr::{Options, Place};
use crate::errors::Errors;
use crate::{names, valid};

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
    let paths: Vec<&LitStr> = paths.iter().collect();
    valid::check_reader_options(&paths, &options, &mut errors);
    if errors.count() > 0 {
        return Ok(errors.into_tokens());
    }

    let files = super::files::read_all(&paths, &options, &mut items, &mut errors);
    // A block that is missing may be in a file that could not be read.
    let mut later_errors = Errors::default();
    let mut picked = program::pick(
        &files,
        options.only.as_deref(),
        if errors.count() == 0 { &mut errors } else { &mut later_errors },
    );
    // A block that is a member too must be declared before those that hold it.
    picked.sort_by_key(
        |picked| if picked.language == Language::Glsl { 0 } else { picked.block.nesting() },
    );
    let mut writer = Writer {
        language: Language::Glsl,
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
    /// Of the block that is being written.
    language: Language,
    items: TokenStream,
    names: Namespace,
    /// Each declaration so far, without comments. Stages and files repeat them.
    written: HashMap<String, Ident>,
    structs: HashMap<*const Struct, Ident>,
}

fn is_named(path: &Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

/// What a struct derives, and which of its members' options it keeps.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Struct,
    /// A block with a constant layout.
    Placed(Kind),
    /// One whose offsets come from a driver or from the shader.
    Matched(Kind),
}

impl Writer<'_> {
    fn block(
        &mut self,
        &Picked { declared, block, binding, instance, language, .. }: &Picked,
    ) -> Result<(), String> {
        let Declared { name, kind, at, .. } = declared;
        self.language = language;
        let layout = block
            .layout
            .filter(|layout| block.is_constant || !layout.is_constant())
            .unwrap_or(Packing::Shared)
            .word();
        let mut options = quote!(layout = #layout,);
        options.extend((*kind == Kind::PushConstant).then(|| quote!(push_constant,)));
        options.extend(
            instance
                .filter(|instance| names::is_glsl_identifier(instance))
                .map(|instance| quote!(instance = #instance,)),
        );
        options.extend(binding.map(|binding| quote!(binding = #binding,)));
        let form = if block.is_constant { Form::Placed(*kind) } else { Form::Matched(*kind) };
        self.item(name, at, form, options, block).map(drop)
    }

    fn structure(&mut self, declared: &Arc<Struct>) -> Result<Ident, String> {
        if let Some(ident) = self.structs.get(&Arc::as_ptr(declared)) {
            return Ok(ident.clone());
        }
        let ident =
            self.item(&declared.name, &declared.at, Form::Struct, TokenStream::new(), declared)?;
        self.structs.insert(Arc::as_ptr(declared), ident.clone());
        Ok(ident)
    }

    fn item(
        &mut self,
        name: &str,
        at: &Location,
        form: Form,
        options: TokenStream,
        body: &Struct,
    ) -> Result<Ident, String> {
        let members = body.by_offset();
        if let Some(Member { name: odd, at, .. }) =
            members.iter().find(|member| !names::is_glsl_identifier(&member.name))
        {
            return Err(format!(
                "the name `{}` at {at} has more than ASCII letters, digits and `_`: rename it, or leave `{name}` out with `only(...)`",
                odd.escape_debug()
            ));
        }
        let name = &as_identifier(name);
        // WGSL's `@align` is in the members' sizes too, and counts beyond that only for a run-time array.
        let keeps_align =
            matches!(form, Form::Placed(_)) && (self.language != Language::Wgsl || body.has_tail());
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
            .map(|((member, ident), ty)| field(member, ident, ty, form, keeps_align))
            .collect();
        let krate = &self.krate;
        let head = |form, options: &TokenStream| {
            let derive = match form {
                Form::Struct => quote!(GlslStruct),
                Form::Placed(Kind::Storage) | Form::Matched(Kind::Storage) => quote!(StorageBlock),
                _ => quote!(UniformBlock),
            };
            quote!(#[derive(#krate::#derive)] #[ubo(crate = #krate, name = #name, #options)])
        };
        let key = |head: &TokenStream| quote!(#head #(#fields)*).to_string();
        let as_struct = key(&head(Form::Struct, &TokenStream::new()));
        let head = head(form, &options);
        if let Some(ident) = self.written.get(&key(&head)) {
            return Ok(ident.clone());
        }
        let ident = self.names.claim(name);
        self.written.insert(key(&head), ident.clone());
        // In WGSL and SPIR-V one type can be both, and a `UniformBlock` serves as a member.
        let is_plain = members.iter().all(|member| member.offset.is_none());
        if self.language != Language::Glsl && form == Form::Placed(Kind::Uniform) && is_plain {
            self.written.entry(as_struct).or_insert(ident.clone());
        }

        let doc = plain_doc(&format!("{name}, as declared at {at}."));
        let docs = members.iter().map(|member| {
            let comment = member.comment.as_deref().filter(|comment| !comment.is_empty());
            let doc = plain_doc(comment.unwrap_or(&declaration(member, self.language)));
match &member.specialized_by {
    Some(constant) => format!("{doc}\n\nIts length follows a specialization constant, which `specialize({} = ...)` sets.", constant.replace(['`', '\n', '\r'], "")),
    None => doc,
}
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
        let base = match (&member.base, member.base.basic()) {
            (Base::Struct(declared), _) => {
                RustType::with_default(self.structure(declared)?.into_token_stream())
            }
            (_, Some((Scalar::Float16, ..))) if !cfg!(feature = "half") => {
                return Err(format!(
                    "`{}` at {} holds 16-bit floats: turn on the feature `half` of ubo-core, or leave the block out with `only(...)`",
                    member.name, member.at
                ));
            }
            (_, basic) => {
                let (scalar, columns, rows) = basic.expect("only a struct is no basic type");
                RustType::basic(scalar, columns, rows, self.options.math.as_ref(), &self.krate)
            }
        };
        let krate = &self.krate;
        Ok(member.lengths.iter().rev().fold(base, |element, len| match (len, &element.name) {
            (Some(len), _) => element.array(*len),
            (None, name) => RustType::with_default(quote!(#krate::__private::Vec<#name>)),
        }))
    }
}

fn field(
    member: &Member,
    ident: &Ident,
    RustType { name: ty, .. }: &RustType,
    form: Form,
    keeps_align: bool,
) -> TokenStream {
    let name = &*member.name;
    let levels = member.lengths.len();
    let mut options = quote!(rename = #name,);
    options.extend((levels > 0).then(|| quote!(array = #levels,)));
    options.extend(member.row_major.then(|| quote!(row_major,)));
    let is_narrow = member
        .base
        .basic()
        .is_some_and(|(scalar, ..)| scalar.size() < 4 && scalar != Scalar::Float16);
    options.extend(is_narrow.then(|| quote!(narrow,)));
    options.extend(
        member
            .offset
            .filter(|_| matches!(form, Form::Placed(_)))
            .map(|offset| quote!(offset = #offset,)),
    );
    options.extend(member.align.filter(|_| keeps_align).map(|align| quote!(align = #align,)));
    options.extend(member.size.map(|size| quote!(size = #size,)));
    quote!(#[ubo(#options)] pub #ident: #ty)
}
