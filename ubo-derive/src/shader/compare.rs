//! `#[ubo(shader = "...")]`. Names, order and the layout qualifier are compared here. Types are
//! known only to the compiler, so each field gets a constant that compares it in ubo-core.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::LitStr;
use syn::spanned::Spanned;
use ubo_reflect::{Block, Declared, Kind, Language, Member, Packing, Shader, Struct};

use super::describe::{Constants, declaration};
use crate::ast::{Input, Layout, Role};
use crate::errors::Errors;
use crate::expand::{self, ShaderChecks};
use crate::names;

pub fn compare(input: &Input, errors: &mut Errors) -> ShaderChecks {
    let mut checks = ShaderChecks::default();
    let paths: Vec<_> = input.options.shaders.iter().map(|shader| &shader.value).collect();
    let files = super::files::read_all(&paths, &input.options, &mut checks.items, errors);
    let mut constants = Constants::default();
    for (path, shader) in &files {
        let mut comparer = Comparer {
            input,
            path,
            shader,
            errors,
            checks: &mut checks,
            constants: &mut constants,
        };
        if let Err(message) = comparer.shader() {
            errors.at(path, message);
        }
    }
    checks.items.extend(constants.items);
    checks
}

/// Where all that decides an offset must agree too, such as order and major axis.
#[derive(Clone, Copy, PartialEq)]
enum Strict {
    Never,
    /// WebGL2 is std140 whatever the block says, and cannot check order when it runs.
    OnTheWeb,
    Always,
}

/// Compares a struct with one file.
struct Comparer<'a> {
    input: &'a Input<'a>,
    path: &'a LitStr,
    shader: &'a Shader,
    errors: &'a mut Errors,
    checks: &'a mut ShaderChecks,
    constants: &'a mut Constants,
}

impl<'a> Comparer<'a> {
    fn shader(&mut self) -> Result<(), String> {
        let found = self.find()?;
        if let Some(doubt) = found.iter().find_map(|declared| declared.doubt.as_ref()) {
            self.checks.warnings.extend(super::warning(self.path, &doubt.about(&found[0].name)));
        }
        self.binding(&found);
        // Stages and variables repeat a block, and one mistake is one error.
        let mut seen = HashSet::new();
        for declared in found {
            let block = declared.block.as_ref()?;
            if !seen.insert(block.fingerprint()) {
                continue;
            }
            let is_fixed = self.input.layout.is_fixed();
            let has_own_rules = self.shader.language != Language::Glsl
                || self.input.layout == Layout::Wgsl && block.is_constant;
            let strict = match has_own_rules || self.layouts_agree(declared, block) {
                true if is_fixed || self.shader.may_be_webgl => Strict::Always,
                true if !has_own_rules && declared.kind == Kind::Uniform => Strict::OnTheWeb,
                _ => Strict::Never,
            };
            self.members(declared, block, strict);
        }
        Ok(())
    }

    /// The struct's blocks, as `ShaderBlocks::layout` finds them. There is at least one.
    fn find(&self) -> Result<Vec<&'a Declared>, String> {
        let Comparer { input, shader, .. } = *self;
        let name = &*input.name;
        let kind = match input.role {
            Role::Storage => Kind::Storage,
            _ if input.is_push_constant() => Kind::PushConstant,
            _ => Kind::Uniform,
        };
        let binding = input
            .options
            .binding
            .as_ref()
            .and_then(crate::written::literal)
            .and_then(|literal| literal.base10_parse().ok());
        let has_name = |block: &Declared, rank: usize| match block.names().get(rank) {
            _ if kind == Kind::PushConstant => true,
            Some(own) => *own == Some(name),
            None => block.name.is_empty() && binding.is_some() && block.binding == binding,
        };
        let by_rank = (0..5).map(|rank| {
            shader
                .blocks
                .iter()
                .filter(|block| block.kind == kind && has_name(block, rank))
                .collect::<Vec<_>>()
        });
        if let Some(found) = by_rank.into_iter().find(|found| !found.is_empty()) {
            return Ok(found);
        }
        Err(match shader.blocks.iter().find(|block| block.names().contains(&Some(name))) {
            Some(Declared { at, kind, .. }) => {
                let cure = match kind {
                    Kind::Uniform if input.is_push_constant() => "remove `push_constant`",
                    Kind::Uniform => "derive `UniformBlock` instead",
                    Kind::Storage => "derive `StorageBlock` instead",
                    Kind::PushConstant => "derive `UniformBlock` with `#[ubo(push_constant)]`",
                };
                format!("`{name}` at {at} is a {}: {cure}", kind.noun())
            }
            None if kind == Kind::PushConstant
                && !shader.may_hide(name)
                && !shader.switches_off(name) =>
            {
                format!(
                    "{} has no push constants: declare them, or remove `push_constant`",
                    shader.path
                )
            }
            None => shader.missing(name),
        })
    }

    /// In GLSL each stage must have the struct's binding. Elsewhere several variables may share a type.
    fn binding(&mut self, found: &[&Declared]) {
        let Some(ours) = &self.input.options.binding else { return };
        let bound: Vec<_> =
            found.iter().filter_map(|declared| Some((declared, declared.binding?))).collect();
        for group in
            bound.chunks(if self.shader.language == Language::Glsl { 1 } else { usize::MAX })
        {
            let (Declared { name, at, .. }, first) = group[0];
            let message = format!(
                "`{name}` has `binding = {first}` at {at}, but another in Rust: make them the same"
            );
            let theirs = group.iter().map(|(_, binding)| binding);
            self.checks.items.extend(quote_spanned! {ours.span()=>
                const _: () = { let __ubo_binding: __ubo::u32 = #ours; __ubo::require(#(__ubo_binding == #theirs)||*, #message) };
            });
        }
    }

    /// Compares `layout` with GLSL's qualifier.
    fn layouts_agree(&mut self, Declared { name, at, .. }: &Declared, block: &Block) -> bool {
        let ours = self.input.layout;
        let theirs = block.layout.unwrap_or(Packing::Shared).word();
        // Matching by name is right under any layout, and the text names none, or none that Rust can follow.
        let is_open = block.has_vulkan_default
            || block.layout.is_some_and(Packing::is_constant) && !block.is_constant;
        if theirs == ours.word() || is_open && ours == Layout::Shared {
            return true;
        }
        let found = match block.layout {
            Some(_) if block.has_vulkan_default => {
                format!("has no layout qualifier, which in Vulkan means `{theirs}`")
            }
            Some(_) => format!("says `layout({theirs})`"),
            None => {
                "has no layout qualifier, so it is `shared`: the driver picks its offsets".into()
            }
        };
        let default = if self.input.is_push_constant() {
            Layout::Std430
        } else {
            self.input.role.layouts()[0]
        };
        let mut other_cure = match self.input.role.layout_named(theirs) {
            Some(layout) if layout == default => ", or remove `layout` from the struct".into(),
            Some(layout) if layout.is_fixed() => {
                format!(", or add `#[ubo(layout = \"{theirs}\")]`")
            }
            _ => {
                format!(", or add `#[ubo(layout = \"{theirs}\")]` and write through `bind_layout`")
            }
        };
        if block.layout.is_none() {
            other_cure += ". If the shader is for Vulkan, add the option `vulkan`";
        }
        let qualifier = if ours == Layout::Wgsl { "std140" } else { ours.word() };
        let message = format!(
            "the struct is {}, but `{name}` at {at} {found}. Write `layout({qualifier})` in the shader{other_cure}",
            ours.word()
        );
        self.errors.at(self.input.options.layout.as_ref().unwrap_or(self.path), message);
        false
    }

    /// The members that the fields stand for, and where they start. A block that only wraps a struct
    /// also matches that struct, as in HLSL's `cbuffer ubo { UBO ubo; }`.
    fn body<'b>(&self, block: &'b Block) -> (&'b Struct, usize) {
        let fields = &self.input.fields;
        let has_field = |member: &Member| fields.iter().any(|field| *field.name == *member.name);
        match (&block.members[..], block.members[0].base.as_struct()) {
            ([only], Some(inner)) if only.lengths.is_empty() => {
                let fits_as_it_stands = fields.len() == 1 && (has_field(only) || block.is_nameless);
                let fits_inside = inner.is_nameless || inner.members.iter().any(has_field);
                if fits_inside && !fits_as_it_stands {
                    (inner, only.place.offset)
                } else {
                    (block, 0)
                }
            }
            _ => (block, 0),
        }
    }

    fn members(&mut self, Declared { name, at, .. }: &Declared, block: &Block, strict: Strict) {
        let input = self.input;
        let language = self.shader.language;
        let errors_before = self.errors.count();
        let (body, start) = self.body(block);
        let members = body.by_offset();
        let by_order = body.is_nameless || block.is_bare && input.fields.len() == 1;
        let indices: HashMap<&str, usize> =
            members.iter().map(|member| &*member.name).zip(0..).collect();
        let partner = |(index, field): (usize, &crate::ast::Field)| match by_order {
            true => Some(index).filter(|&index| index < members.len()),
            false => indices.get(&*field.name).copied(),
        };
        let partners: Vec<Option<usize>> = input.fields.iter().enumerate().map(partner).collect();
        let claimed: HashSet<usize> = partners.iter().flatten().copied().collect();
        let mut unclaimed: Vec<&Member> = (0..members.len())
            .filter(|index| !claimed.contains(index))
            .map(|index| members[index])
            .collect();

        let mut items = TokenStream::new();
        let mut previous = None;
        for (field, &partner) in input.fields.iter().zip(&partners) {
            let ident = field.ident;
            let Some(member) = partner else {
                if !input.allows_inactive() {
                    let cure = cure_for_missing(&field.name, &mut unclaimed, language);
                    self.errors.at(
                        ident,
                        format!("`{name}` at {at} has no member `{}`: {cure}", field.name),
                    );
                }
                continue;
            };
            let Some((before, _)) = previous
                .replace((ident, member))
                .filter(|&(_, last)| strict != Strict::Never && member < last)
            else {
                continue;
            };
            let order = if members.iter().zip(&body.members).all(|(a, b)| a.name == b.name) {
                "shader's order"
            } else {
                "order of the shader's offsets"
            };
            let message = format!(
                "`{ident}` comes after `{before}` in Rust, but before it at {}: put the fields in the {order}",
                members[member].at
            );
            match strict {
                Strict::Always => self.errors.at(ident, message),
                _ => {
                    let message = message + ", which WebGL2 needs";
                    items.extend(quote_spanned!(ident.span()=> const _: () = __ubo::require(!__ubo::ON_THE_WEB, #message);));
                }
            }
        }
        for member in unclaimed {
            self.errors.at(
                self.path,
                format!(
                    "`{}` at {} has no field: add one",
                    declaration(member, language),
                    member.at
                ),
            );
        }
        self.checks.items.extend(items);

        let described = self.constants.describe(&members, start, language);
        let comparison = self.comparison(&described, &partners, block, strict);
        let compares_places = strict == Strict::Always
            && input.layout.is_fixed()
            && self.errors.count() == errors_before;
        self.field_checks(&comparison, compares_places);
    }

    /// Adds a constant for each field, so that each mistake is an error of its own, at that field.
    fn field_checks(&mut self, comparison: &Ident, compares_places: bool) {
        let first = format_ident!("{comparison}_MISPLACED");
        if compares_places {
            self.checks.items.extend(quote!(#[allow(long_running_const_eval)] const #first: __ubo::usize = #comparison.first_misplaced();));
        }
        // A block that lacks parts can still be written through `bind_layout`.
        let is_eager = compares_places && !self.input.allows_inactive();
        if compares_places && !is_eager {
            let check =
                quote_spanned!(self.path.span()=> __ubo::Comparison::check_places(#comparison));
            self.checks.on_constant_use.extend(quote!(if #first != __ubo::usize::MAX { #check; }));
        }
        for (index, field) in self.input.fields.iter().enumerate() {
            let span = field.ident.span();
            let types = quote_spanned!(span=> __ubo::Comparison::check(#comparison, #index));
            let places = is_eager.then(|| quote_spanned!(span=> if #first == #index { __ubo::Comparison::check_places(#comparison) }));
            self.checks.items.extend(
                quote!(#[allow(long_running_const_eval)] const _: () = { #types; #places };),
            );
        }
    }

    /// Adds a constant that holds both sides, and gives its name.
    fn comparison(
        &mut self,
        members: &Ident,
        partners: &[Option<usize>],
        block: &Block,
        strict: Strict,
    ) -> Ident {
        let ty = expand::concrete_type(self.input);
        let rules = expand::rules(self.input);
        let allow_inactive = self.input.allows_inactive();
        let is_strict = match strict {
            Strict::Never => quote!(false),
            Strict::OnTheWeb => quote!(__ubo::ON_THE_WEB),
            Strict::Always => quote!(true),
        };
        let partners = partners.iter().map(|partner| {
            partner.map_or(quote!(__ubo::None), |index| quote!(__ubo::Some(&#members[#index])))
        });
        // ubo-core's languages have the same names.
        let language = format_ident!("{}", format!("{:?}", self.shader.language));
        let other_layout = match block.layout.filter(|_| block.is_constant).map(Packing::word) {
            Some(theirs) if theirs == self.input.layout.word() => String::new(),
            Some(theirs) => format!(", or add `#[ubo(layout = \"{theirs}\")]`"),
            None => {
                ", or add `#[ubo(layout = \"shared\")]` and write through `ShaderBlocks::layout`"
                    .into()
            }
        };
        // A module does not say what padding its block ends in, and all that comes before is compared.
        let needed = if self.shader.language == Language::SpirV { 0 } else { block.size };
        let ident = format_ident!("{members}_COMPARISON");
        self.checks.items.extend(quote! {
            const #ident: &__ubo::Comparison = &__ubo::Comparison {
                rust: __ubo::type_of::<#ty>(),
                partners: &[#(#partners),*],
                language: __ubo::Language::#language,
                rules: if #is_strict { __ubo::Some(#rules) } else { __ubo::None },
                allow_inactive: #allow_inactive,
                other_layout: #other_layout,
                needed: #needed,
            };
        });
        ident
    }
}

/// A likely misspelling is one mistake, so its member leaves `unclaimed`.
fn cure_for_missing(name: &str, unclaimed: &mut Vec<&Member>, language: Language) -> String {
    let near = names::nearest(name, unclaimed.iter().map(|member| &*member.name));
    match unclaimed.iter().position(|member| Some(&*member.name) == near) {
        Some(index) => {
            let Member { name, at, .. } = unclaimed.remove(index);
            format!("did you mean `#[ubo(rename = \"{name}\")]`, for the one at {at}?")
        }
        None => format!(
            "add it there{}, or add `#[ubo(skip)]`, or put `#[ubo(allow_inactive)]` on the block",
            if language == Language::Glsl { " or switch it on with `defines(...)`" } else { "" }
        ),
    }
}
