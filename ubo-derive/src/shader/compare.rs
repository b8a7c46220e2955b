//! Checks a struct that ubo packs against the files that it names in `shader = "..."`.
//!
//! The macro compares what it can see: names, order and the layout qualifier (in `pairing.rs`).
//! Only the compiler knows the fields' types, so the rest is left to constants. One constant holds
//! both sides, as ubo-core's `PackedComparison`, and then each field gets a constant that checks
//! it, so that each mistake is an error at its own field.
//!
//! A struct may have several candidates: one of several blocks of push constants, or a block and
//! the struct that it only wraps. Each candidate whose names agree gets a `PackedComparison`, and a
//! further constant picks among them.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::LitStr;
use ubo_layout::{Language, Qualifier};
use ubo_reflect::{Counterpart, Entry, OutlineTables, Shader};

use super::describe::{RustStructSide, byte_comparison, optional};
use super::files::{message, read_all};
use super::pairing::{NamePairer, NamePairing, has_constant_offsets};
use super::target::{self, ShaderTarget, Sought};
use crate::ast::{DeriveKind, PackedStruct};
use crate::errors::Errors;
use crate::expand::{self, ShaderChecks};

/// The checks of `input` against each of its shaders. It also sets the options that follow from a
/// WGSL shader: `is_bare` and `lifts_uniform_constraints`.
pub fn compare(input: &mut PackedStruct, errors: &mut Errors) -> ShaderChecks {
    let mut checks = ShaderChecks::default();
    let paths: Vec<_> = input.options.shaders.iter().map(|shader| &shader.value).collect();
    let files = read_all(&paths, &input.options, &mut checks.items, errors);
    let wgsl_shaders =
        || files.iter().map(|(_, shader)| shader).filter(|it| it.language == Language::Wgsl);
    input.options.lifts_uniform_constraints |= wgsl_shaders().next().is_some()
        && wgsl_shaders().all(|shader| shader.lifts_uniform_constraints);

    let sought = match input.derive {
        DeriveKind::Struct => Sought::Struct,
        _ => Sought::Block(Some(input.kind())),
    };
    let mut constants = SharedConstants::default();
    let ty = expand::concrete_type(input);
    let own_options = quote!(<#ty as __ubo::Derived>::__UBO_OPTIONS);
    let mut is_bare = !files.is_empty() && input.fields.len() == 1;
    for (path, shader) in &files {
        let PackedStruct { name, options, .. } = &*input;
        let found = target::find(shader, name, options, &own_options, sought, &mut checks.items);
        let mut targets = found.iter().flatten().flatten();
        is_bare &= shader.language == Language::Wgsl && targets.all(|it| it.entry.block.is_bare);
        let mut comparer = FileComparer {
            input,
            path,
            shader,
            checks: &mut checks,
            constants: &mut constants,
            has_bytes: false,
        };
        match found {
            Ok(lists) => lists.iter().for_each(|targets| comparer.one_of(targets, errors)),
            Err(fault) => errors.at(path, message(&fault)),
        }
    }

    checks.items.extend(constants.items);
    input.options.is_bare |= is_bare && input.layout == Qualifier::Wgsl;
    checks
}

/// The constants that the checks of one struct share.
#[derive(Default)]
struct SharedConstants {
    items: TokenStream,
    count: usize,
}

impl SharedConstants {
    /// Adds a constant of type `ty`, and gives its name.
    fn add(&mut self, ty: TokenStream, value: TokenStream) -> Ident {
        let ident = format_ident!("__UBO_SHADER_{}", self.count);
        self.count += 1;
        self.items.extend(quote!(#[allow(long_running_const_eval)] const #ident: #ty = #value;));
        ident
    }
}

/// Compares a struct with one file.
struct FileComparer<'a> {
    input: &'a PackedStruct<'a>,
    path: &'a LitStr,
    shader: &'a Shader,
    checks: &'a mut ShaderChecks,
    constants: &'a mut SharedConstants,
    /// Whether some comparison has nameless members, and so goes by bytes. No table of offsets
    /// could then mend a wrong offset.
    has_bytes: bool,
}

impl FileComparer<'_> {
    /// Adds the checks that the struct fits one of `targets`. Only the compiler knows the fields'
    /// types, so it picks among the candidates whose names agree. If there is none, the errors are
    /// those of the closest.
    fn one_of(&mut self, targets: &[ShaderTarget], errors: &mut Errors) {
        let is_storage = self.input.derive == DeriveKind::Storage;
        // A mistake for wgpu's back ends counts only if every target has one.
        let unportable =
            |it: &ShaderTarget| it.unportable(self.shader, &self.input.options, is_storage);
        if let Some(mut messages) = targets.iter().map(unportable).collect::<Option<Vec<_>>>() {
            errors.at(self.path, messages.swap_remove(0));
        }
        if let [element @ ShaderTarget { is_beside_block: true, .. }] = targets {
            return self.as_element(element, errors);
        }

        let names: Vec<&str> = self.input.fields.iter().map(|field| &*field.name).collect();
        let pairer =
            NamePairer { input: self.input, path: self.path, language: self.shader.language };
        let mut by_target = Vec::new();
        let mut closest: Option<NamePairing> = None;
        for target in targets {
            let mut bodies = ubo_reflect::bodies(&target.entry.block, &names);
            bodies.retain(|body| !body.is_wrapped || self.input.derive != DeriveKind::Struct);
            let mut by_body = Vec::new();
            for (index, body) in bodies.into_iter().enumerate() {
                let pairing = pairer.pair(target, body);
                let is_closer = |other: &NamePairing| pairing.mistakes() < other.mistakes();
                if pairing.mistakes() == 0 {
                    by_body.push(self.comparison(&pairing));
                } else if index == 0 && closest.as_ref().is_none_or(is_closer) {
                    closest = Some(pairing);
                }
            }
            by_target.extend(self.pick(by_body, false));
        }

        match (self.pick(by_target, true), closest) {
            (Some(comparison), _) => {
                self.field_checks(&comparison, has_constant_offsets(self.input))
            }
            (None, Some(closest)) => {
                let comparison = self.comparison(&closest);
                self.field_checks(&comparison, false);
                errors.append(closest.errors);
                closest
                    .misordered
                    .into_iter()
                    .for_each(|(field, why)| self.misordered(field, why, errors));
            }
            (None, None) => unreachable!("a list has a target, and a target has a body"),
        }
    }

    /// Reports that `field` is out of order. A block that has a list with `max = _` has no constant
    /// offsets, and so needs no order. Only the compiler knows whether a nested struct has such a
    /// list, so for a block the error is in a constant.
    fn misordered(&mut self, field: &Ident, message: String, errors: &mut Errors) {
        if self.input.derive == DeriveKind::Struct {
            return errors.at(field, message);
        }
        let ty = expand::concrete_type(self.input);
        let is_open = quote!(__ubo::type_of::<#ty>().has_open_lists());
        let check = quote_spanned!(field.span()=> __ubo::require(#is_open, #message));
        self.checks.items.extend(quote!(const _: () = #check;));
    }

    /// Adds the check of a struct that has a block of its own, and is the `element` of an array
    /// too. Only offsets and the stride are compared, since the block has vouched for the names and
    /// the types.
    fn as_element(&mut self, element: &ShaderTarget, errors: &mut Errors) {
        let is_placed = self.shader.language != Language::Glsl
            || element.entry.block.layout.is_some_and(Qualifier::is_fixed);
        if !has_constant_offsets(self.input) || !is_placed || errors.count() > 0 {
            return;
        }
        let tables = self.tables(element);
        let rules = expand::rules(self.input);
        let packing =
            quote!(__ubo::Packing { rules: #rules, other_layout: "", has_own_block: true });
        let bytes = byte_comparison(self.rust_side(Some(packing)), &element.entry, &tables, 0);
        self.checks.items.extend(quote_spanned! {self.path.span()=>
            #[allow(long_running_const_eval)]
            const _: () = __ubo::check_element(&#bytes);
        });
    }

    /// The outline of `target`: its members as the flat tables that a constant walks.
    fn tables(
        &self,
        ShaderTarget { entry: Entry { block, .. }, .. }: &ShaderTarget,
    ) -> OutlineTables {
        OutlineTables::new(block, block.is_bare, self.shader.language, Counterpart::Packed)
    }

    /// The struct, as one side of a comparison.
    fn rust_side(&self, packing: Option<TokenStream>) -> RustStructSide<'_> {
        let ty = expand::concrete_type(self.input);
        RustStructSide {
            rust: quote!(__ubo::type_of::<#ty>()),
            packing,
            options: &self.input.options,
        }
    }

    /// The name of a constant that is the best of `comparisons`, or `None` if there are none. The
    /// best is the first whose types agree, and with `by_offsets`, whose offsets do too.
    fn pick(&mut self, mut comparisons: Vec<Ident>, by_offsets: bool) -> Option<Ident> {
        if comparisons.len() < 2 {
            return comparisons.pop();
        }
        let value = quote!(__ubo::PackedComparison::pick(&[#(#comparisons),*], #by_offsets));
        Some(self.constants.add(quote!(&__ubo::PackedComparison), value))
    }

    /// Adds a constant that holds both sides of `pairing`, and gives its name.
    fn comparison(&mut self, pairing: &NamePairing) -> Ident {
        let (input, language) = (self.input, self.shader.language);
        let block = &pairing.target.entry.block;
        let tables = self.tables(pairing.target);
        let first = tables.first_member(pairing.body.is_wrapped);
        let partners =
            pairing.partners.iter().map(|index| optional(index.map(|index| first + index)));
        let is_ordered = pairing.has_offsets || input.derive == DeriveKind::Struct;

        // The error for a wrong offset ends with this, if another layout would cure it.
        let other_layout = match block.layout.filter(|_| block.is_constant) {
            Some(theirs) if theirs == input.layout => String::new(),
            Some(theirs) => format!(", or add `#[ubo(layout = \"{}\")]`", theirs.word()),
            None => {
                ", or add `#[ubo(layout = \"shared\")]` and write through `ShaderBlocks::layout`"
                    .into()
            }
        };

        // A SPIR-V module does not say what padding its block ends in, so it asks for no size. All
        // that comes before the padding is still compared.
        let has_size =
            language == Language::Wgsl || language == Language::Glsl && !pairing.target.is_struct;
        let needed = if has_size { block.size } else { 0 };
        let rules = expand::rules(input);
        let packing = quote! {
            __ubo::Packing { rules: #rules, other_layout: #other_layout, has_own_block: false }
        };
        let rust_side = self.rust_side(pairing.has_offsets.then_some(packing));
        let bytes = byte_comparison(rust_side, &pairing.target.entry, &tables, needed);

        let holds_nameless = pairing.body.record.holds_nameless();
        self.has_bytes |= pairing.has_offsets && holds_nameless;
        let language = language as usize;
        let value = quote! {
            &__ubo::PackedComparison {
                bytes: #bytes,
                partners: &[#(#partners),*],
                language: __ubo::Language::ALL[#language],
                is_ordered: #is_ordered,
                holds_nameless: #holds_nameless,
            }
        };
        self.constants.add(quote!(&__ubo::PackedComparison), value)
    }

    /// Adds a constant for each field, so that each mistake is an error of its own, at that field.
    fn field_checks(&mut self, comparison: &Ident, compares_offsets: bool) {
        // One wrong offset moves all later members, so only the first such field gets an error.
        let mut misplaced = compares_offsets.then(|| {
            self.constants.add(quote!(__ubo::usize), quote!(#comparison.first_misplaced()))
        });
        // If the program may lack members, the block can still be written through `bind_layout`. So
        // a wrong offset is an error only where constant offsets are used.
        if let Some(first) = misplaced.take_if(|_| self.input.allows_inactive() && !self.has_bytes)
        {
            let check = quote_spanned! {self.path.span()=>
                __ubo::PackedComparison::check_offsets(#comparison)
            };
            self.checks.on_constant_use.extend(quote!(if #first != __ubo::usize::MAX { #check; }));
        }

        for (index, field) in self.input.fields.iter().enumerate() {
            let span = field.ident.span();
            let types = quote_spanned!(span=> __ubo::PackedComparison::check(#comparison, #index));
            let check = quote_spanned!(span=> __ubo::PackedComparison::check_offsets(#comparison));
            let offsets = misplaced.iter().map(|first| quote!(if #first == #index { #check }));
            self.checks.items.extend(quote! {
                #[allow(long_running_const_eval)] const _: () = { #types; #(#offsets)* };
            });
        }
    }
}
