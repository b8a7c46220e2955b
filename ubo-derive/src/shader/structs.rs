//! Writes the Rust struct for a shader's block, and for each struct inside it.
//!
//! Each gets one of ubo's derives, and the options that give it the shader's names and offsets. So
//! `layout(std140) uniform Fog { vec3 fogColor; }` becomes a `UniformBlock` called `Fog`, with
//! `layout = "std140"` and a field `fog_color: [f32; 3]` that has `rename = "fogColor"`. A
//! declaration that comes out the same as an earlier one is written only once.

use std::collections::HashMap;
use std::sync::Arc;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Path;
use ubo_layout::{Backends, Basic, BlockKind, Language, Qualifier, Scalar};
use ubo_reflect::{Declaration, Declared, DeclaredBlock, Entry, Location, Record};

use super::program::Picked;
use super::rust_names::{Namespace, TypeNames, as_identifier, plain_doc};
use super::rust_types::RustType;
use crate::attr::UboOptions;

/// The most fields that a generated struct may have. `derive(PartialEq)` nests one expression for
/// each field, and at about 5,340 that overflows the stack of Rust 1.95.
const MAX_FIELDS: usize = 5300;

/// Writes the structs of one `include_blocks!`.
pub struct StructWriter<'a> {
    /// The path of ubo-core.
    krate: TokenTree,
    options: &'a UboOptions,
    /// The attribute that tells an audit where each struct came from, if that feature is on.
    origin: TokenStream,
    /// The language of the block that is being written.
    language: Language,
    /// The output so far.
    pub items: TokenStream,
    names: Namespace,
    type_names: TypeNames<'a>,
    /// The name of each struct so far, by its declaration without comments. Stages and files repeat
    /// declarations.
    written: HashMap<String, Ident>,
    /// The name of the struct for each record that has been seen.
    structs: HashMap<*const Record, Ident>,
}

/// Whether `path` ends in `name`.
fn is_named(path: &Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

/// What a generated struct derives, and so which of its members' options it keeps.
#[derive(Clone, Copy, PartialEq)]
enum GeneratedKind {
    /// A struct inside a block.
    Struct,
    /// A block with a constant layout.
    Placed(BlockKind),
    /// A block that is written through a `Layout`, with a driver's offsets or the shader's.
    Matched(BlockKind),
}

impl<'a> StructWriter<'a> {
    /// A writer for the blocks `picked`, whose output starts with `items`.
    pub fn new(
        krate: TokenTree,
        options: &'a UboOptions,
        origin: TokenStream,
        picked: &'a [Picked],
        items: TokenStream,
    ) -> StructWriter<'a> {
        StructWriter {
            krate,
            options,
            origin,
            language: Language::Glsl,
            items,
            names: Namespace::default(),
            type_names: TypeNames::new(picked.iter().map(|picked| &*picked.block.body)),
            written: HashMap::new(),
            structs: HashMap::new(),
        }
    }

    /// Writes the struct for a block, and for each struct inside it. The error is a message.
    pub fn block(
        &mut self,
        &Picked { declared, block, binding, instance, shader, .. }: &Picked,
    ) -> Result<(), String> {
        let Entry { name, kind, at, .. } = declared;
        self.language = shader.language;

        // If the block's constant layout would not give a Rust struct the shader's offsets, the
        // struct says `shared`, so that it is written through a `Layout`.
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
        let form = if block.is_constant {
            GeneratedKind::Placed(*kind)
        } else {
            GeneratedKind::Matched(*kind)
        };
        self.item(name, at, form, options, block).map(drop)
    }

    /// The name of the struct for `declared`, which is written if it is new.
    fn structure(&mut self, declared: &Arc<Record>) -> Result<Ident, String> {
        if let Some(ident) = self.structs.get(&Arc::as_ptr(declared)) {
            return Ok(ident.clone());
        }
        let ident = self.item(
            &declared.name,
            &declared.at,
            GeneratedKind::Struct,
            TokenStream::new(),
            declared,
        )?;
        self.structs.insert(Arc::as_ptr(declared), ident.clone());
        Ok(ident)
    }

    /// Writes the struct for `body` with these `options`, unless an equal one has been written, and
    /// gives its name.
    fn item(
        &mut self,
        name: &str,
        at: &Location,
        form: GeneratedKind,
        options: TokenStream,
        body: &Record,
    ) -> Result<Ident, String> {
        let members = body.by_offset();
        check_member_names(name, &members)?;
        let name = &as_identifier(self.type_names.unmangled(body).unwrap_or(name));
        check_member_count(name, at, members.len())?;

        // WGSL's `@align` is in the members' sizes too. Only a run-time array needs it as well.
        let keeps_align = matches!(form, GeneratedKind::Placed(_))
            && (self.language != Language::Wgsl || body.has_tail());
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
                GeneratedKind::Struct => quote!(GlslStruct),
                GeneratedKind::Placed(BlockKind::Storage)
                | GeneratedKind::Matched(BlockKind::Storage) => {
                    quote!(StorageBlock)
                }
                _ => quote!(UniformBlock),
            };
            quote!(#[derive(#krate::#derive)] #[ubo(crate = #krate, name = #name, #options)])
        };
        let key = |head: &TokenStream| quote!(#head #(#fields)*).to_string();
        let as_struct = key(&head(GeneratedKind::Struct, &TokenStream::new()));
        let head = head(form, &options);
        if let Some(ident) = self.written.get(&key(&head)) {
            return Ok(ident.clone());
        }
        let ident = self.names.claim(name);
        self.written.insert(key(&head), ident.clone());
        // In WGSL and SPIR-V one type can be both a block and a member, and a `UniformBlock` with
        // no explicit offsets serves as both.
        let is_plain = members.iter().all(|member| member.offset.is_none());
        if self.language != Language::Glsl
            && form == GeneratedKind::Placed(BlockKind::Uniform)
            && is_plain
        {
            self.written.entry(as_struct).or_insert(ident.clone());
        }

        let doc = plain_doc(&format!("{name}, as declared at {at}."));
        let docs = members.iter().map(|member| field_doc(member, self.language));
        let derives = self.standard_derives(body);
        let origin = &self.origin;
        self.items.extend(quote! {
            #[doc = #doc]
            #derives
            #head
            #origin
            pub struct #ident {
                #(#[doc = #docs] #fields,)*
            }
        });
        // `Default` is written out, since arrays have it only up to a length of 32.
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

    /// The derives that every struct gets, and those that the user adds with `derive(...)`.
    fn standard_derives(&self, body: &Record) -> TokenStream {
        const WRITTEN_HERE: [&str; 5] = ["Debug", "PartialEq", "Clone", "Copy", "Default"];
        let is_written_here = |path: &&Path| WRITTEN_HERE.iter().any(|name| is_named(path, name));
        let more = self.options.derives.iter().filter(|path| !is_written_here(path));
        // A run-time array is a `Vec`.
        let copy = (!body.has_tail()).then(|| quote!(::core::marker::Copy));
        quote! {
            #[derive(::core::fmt::Debug, ::core::cmp::PartialEq, #(#more),*)]
            #[derive(::core::clone::Clone, #copy)]
        }
    }

    /// The Rust type for `ty`, which is the type of `member` or of its elements. It writes any
    /// struct that the type needs.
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

/// Refuses a member of the struct `name` that `rename` could not spell.
fn check_member_names(name: &str, members: &[&Declaration]) -> Result<(), String> {
    match members.iter().find(|member| !ubo_layout::is_identifier(&member.name)) {
        None => Ok(()),
        Some(Declaration { name: odd, at, .. }) => Err(format!(
            "the name `{}` at {at} has more than ASCII letters, digits and `_`: rename it, \
             or leave `{name}` out with `only(...)`",
            odd.escape_debug()
        )),
    }
}

fn check_member_count(name: &str, at: &Location, count: usize) -> Result<(), String> {
    if count <= MAX_FIELDS {
        return Ok(());
    }
    Err(format!(
        "`{name}` at {at} has {count} members of its own, past the limit of {MAX_FIELDS} that \
         Rust can derive for: group them in arrays or structs, or leave the block out \
         with `only(...)`"
    ))
}

/// The error for a use of constant offsets, if no constant layout gives a Rust struct the bytes of
/// `block`. There is none where a GL driver picks the offsets, since ubo-core has its own error for
/// that.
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

/// A field's documentation: the member's comment in the shader, or else its declaration.
fn field_doc(member: &Declaration, language: Language) -> String {
    let comment = member.comment.as_deref().filter(|comment| !comment.is_empty());
    let doc = plain_doc(comment.unwrap_or(&member.spelled(language)));
    let Some(constant) = &member.specialized_by else { return doc };
    let option = format!("specialize({} = ...)", constant.replace(['`', '\n', '\r'], ""));
    format!("{doc}\n\nIts length follows a specialization constant, which `{option}` sets.")
}

/// The declaration of the field `ident` for `member`, with its options.
fn field(
    member: &Declaration,
    ident: &Ident,
    RustType { name: ty, .. }: &RustType,
    form: GeneratedKind,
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
            .filter(|_| matches!(form, GeneratedKind::Placed(_)))
            .map(|offset| quote!(offset = #offset,)),
    );
    options.extend(member.align.filter(|_| keeps_align).map(|align| quote!(align = #align,)));
    options.extend(member.size.map(|size| quote!(size = #size,)));
    quote!(#[ubo(#options)] pub #ident: #ty)
}
