//! `include_blocks!`: structs with the derives on, straight from shader files.

use std::collections::HashMap;
use std::sync::Arc;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::{LitStr, Path, Token};
use ubo_layout::{Backends, Basic, BlockKind, Language, Qualifier, Scalar};
use ubo_reflect::{Declaration, Declared, DeclaredBlock, Entry, Location, Record};

use super::program::{self, Picked};
use super::rust_names::{Namespace, TypeNames, as_identifier, plain_doc};
use super::rust_types::RustType;

use crate::attr::{Options, Place};
use crate::errors::Errors;
use crate::shader_options;

/// `derive(PartialEq)` nests one expression for each field. At about 5,340 that overflows the stack
/// of Rust 1.95.
const MAX_FIELDS: usize = 5300;

/// The input is `$crate, "path", ..., options`.
pub fn include_blocks(input: ParseStream) -> syn::Result<TokenStream> {
    const USAGE: &str = "expected `include_blocks!(\"shaders/a.vert\", \"shaders/a.frag\", \
        defines(...), include_dirs(...))`";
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
    shader_options::check(&paths, &options, &mut errors);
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
    picked.sort_by_key(|picked| {
        if picked.shader.language == Language::Glsl { 0 } else { picked.block.nesting() }
    });
    let mut writer = Writer {
        language: Language::Glsl,
        krate,
        options: &options,
        #[cfg(feature = "audit")]
        origin: crate::register::generated_from(&paths, &options),
        #[cfg(not(feature = "audit"))]
        origin: TokenStream::new(),
        items,
        names: Namespace::default(),
        type_names: TypeNames::new(picked.iter().map(|picked| &*picked.block.body)),
        written: HashMap::new(),
        structs: HashMap::new(),
    };
    for block in &picked {
        if let Err(message) = writer.block(block) {
            errors.at(block.path, message);
        }
    }
    writer.items.extend(errors.into_tokens());
    Ok(writer.items)
}

struct Writer<'a> {
    krate: TokenTree,
    options: &'a Options,
    /// The attribute that tells an audit where each struct came from, if that feature is on.
    origin: TokenStream,
    /// Of the block that is being written.
    language: Language,
    items: TokenStream,
    names: Namespace,
    type_names: TypeNames<'a>,
    /// Each declaration so far, without comments. Stages and files repeat them.
    written: HashMap<String, Ident>,
    structs: HashMap<*const Record, Ident>,
}

fn is_named(path: &Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

/// What a struct derives, and which of its members' options it keeps.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Struct,
    /// A block with a constant layout.
    Placed(BlockKind),
    /// One whose offsets come from a driver or from the shader.
    Matched(BlockKind),
}

impl Writer<'_> {
    fn block(
        &mut self,
        &Picked { declared, block, binding, instance, shader, .. }: &Picked,
    ) -> Result<(), String> {
        let Entry { name, kind, at, .. } = declared;
        self.language = shader.language;
        let layout = block
            .layout
            .filter(|layout| block.is_constant || !layout.is_fixed())
            .unwrap_or(Qualifier::Shared)
            .word();
        let mut options = quote!(layout = #layout,);
        options.extend((*kind == BlockKind::PushConstant).then(|| quote!(push_constant,)));
        options.extend(
            instance
                .filter(|instance| ubo_layout::is_identifier(instance))
                .map(|instance| quote!(instance = #instance,)),
        );
        options.extend(binding.map(|binding| quote!(binding = #binding,)));
        options
            .extend(shader.lifts_uniform_constraints.then(|| quote!(__lifts_uniform_constraints,)));
        if shader.language == Language::Wgsl {
            let (holder, size) = (shader.holder_of(declared, false), block.size_in_wgsl());
            block.unportable(self.options.backends, holder, size, None).map_or(Ok(()), Err)?;
            options.extend(block.is_bare.then(|| quote!(__bare,)));
            options.extend(match self.options.backends {
                Backends::Unstated => None,
                Backends::Primary => Some(quote!(backends = "primary",)),
                Backends::All => Some(quote!(backends = "all",)),
            });
        }
        let why = why_not_constant(name, block, shader.language);
        options.extend(why.map(|why| quote!(__why_not_constant = #why,)));
        let form = if block.is_constant { Form::Placed(*kind) } else { Form::Matched(*kind) };
        self.item(name, at, form, options, block).map(drop)
    }

    fn structure(&mut self, declared: &Arc<Record>) -> Result<Ident, String> {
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
        body: &Record,
    ) -> Result<Ident, String> {
        let members = body.by_offset();
        if let Some(Declaration { name: odd, at, .. }) =
            members.iter().find(|member| !ubo_layout::is_identifier(&member.name))
        {
            return Err(format!(
                "the name `{}` at {at} has more than ASCII letters, digits and `_`: rename it, \
                 or leave `{name}` out with `only(...)`",
                odd.escape_debug()
            ));
        }
        let name = &as_identifier(self.type_names.unmangled(body).unwrap_or(name));
        // WGSL's `@align` is in the members' sizes too. Only a run-time array needs it as well.
        let keeps_align =
            matches!(form, Form::Placed(_)) && (self.language != Language::Wgsl || body.has_tail());
        if members.len() > MAX_FIELDS {
            return Err(format!(
                "`{name}` at {at} has {} members of its own, past the limit of {MAX_FIELDS} that \
                 Rust can derive for: group them in arrays or structs, or leave the block out \
                 with `only(...)`",
                members.len()
            ));
        }
        let idents = Namespace::fields(members.iter().map(|member| &*member.name));
        let types = members
            .iter()
            .map(|member| self.rust_type(member, &member.ty))
            .collect::<Result<Vec<_>, _>>()?;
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
                Form::Placed(BlockKind::Storage) | Form::Matched(BlockKind::Storage) => {
                    quote!(StorageBlock)
                }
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
        if self.language != Language::Glsl && form == Form::Placed(BlockKind::Uniform) && is_plain {
            self.written.entry(as_struct).or_insert(ident.clone());
        }

        let doc = plain_doc(&format!("{name}, as declared at {at}."));
        let docs = members.iter().map(|member| field_doc(member, self.language));
        let holds_vec = body.has_tail();
        let copy = (!holds_vec).then(|| quote!(::core::marker::Copy));
        let is_own = |path: &&Path| {
            ["Debug", "PartialEq", "Clone", "Copy", "Default"]
                .iter()
                .any(|name| is_named(path, name))
        };
        let more = self.options.derives.iter().filter(|path| !is_own(path));
        let origin = &self.origin;
        self.items.extend(quote! {
            #[doc = #doc]
            #[derive(::core::fmt::Debug, ::core::cmp::PartialEq, #(#more),*)]
            #[derive(::core::clone::Clone, #copy)]
            #head
            #origin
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

    /// `ty` is the type of `member`, or of its elements.
    fn rust_type(&mut self, member: &Declaration, ty: &Declared) -> Result<RustType, String> {
        Ok(match ty {
            Declared::Struct(record) => {
                RustType::with_default(self.structure(record)?.into_token_stream())
            }
            Declared::Array(element, Some(len)) => self.rust_type(member, element)?.array(*len),
            Declared::Array(element, None) => {
                let (element, krate) = (self.rust_type(member, element)?.name, &self.krate);
                RustType::with_default(quote!(#krate::__private::Vec<#element>))
            }
            Declared::Basic(Basic { scalar: Scalar::Float16, .. }, _)
                if !cfg!(feature = "half") =>
            {
                return Err(format!(
                    "`{}` at {} holds 16-bit floats: turn on the feature `half` of ubo-core, or \
                     leave the block out with `only(...)`",
                    member.name, member.at
                ));
            }
            Declared::Basic(basic, _) => {
                RustType::basic(*basic, self.options.math.as_ref(), &self.krate)
            }
            Declared::Unknown(_) => unreachable!("only a driver reports an unknown type"),
        })
    }
}

/// Why no Rust struct has the bytes of `block`, unless that is since a GL driver picks them.
fn why_not_constant(name: &str, block: &DeclaredBlock, language: Language) -> Option<String> {
    let is_left_to_driver =
        language == Language::Glsl && !block.layout.is_some_and(Qualifier::is_fixed);
    let cure = "write it through the layout that `ShaderBlocks::layout` gives";
    match block.stride {
        _ if block.is_constant || is_left_to_driver => None,
        Some(stride) => Some(format!(
            "the shader gives `{name}` a stride of {stride}, which no constant layout gives these \
             members: {cure}, whose size is that stride. Or add padding members to it in the \
             shader, or lower its `buffer_reference_align`"
        )),
        None => Some(format!("no constant layout has the offsets of `{name}`: {cure}")),
    }
}

fn field_doc(member: &Declaration, language: Language) -> String {
    let comment = member.comment.as_deref().filter(|comment| !comment.is_empty());
    let doc = plain_doc(comment.unwrap_or(&member.spelled(language)));
    let Some(constant) = &member.specialized_by else { return doc };
    let option = format!("specialize({} = ...)", constant.replace(['`', '\n', '\r'], ""));
    format!("{doc}\n\nIts length follows a specialization constant, which `{option}` sets.")
}

fn field(
    member: &Declaration,
    ident: &Ident,
    RustType { name: ty, .. }: &RustType,
    form: Form,
    keeps_align: bool,
) -> TokenStream {
    let name = &*member.name;
    let levels = member.ty.lengths().count();
    let mut options = quote!(rename = #name,);
    options.extend((levels > 0).then(|| quote!(array = #levels,)));
    options.extend(member.row_major.then(|| quote!(row_major,)));
    let is_narrow = member.ty.innermost().as_basic().is_some_and(|basic| basic.scalar.is_narrow());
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
