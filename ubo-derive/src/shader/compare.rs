//! `#[ubo(shader = "...")]`. Names, order and the layout qualifier are compared here. Types are
//! known only to the compiler, so each field gets a constant that compares it in ubo-core.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::LitStr;
use ubo_layout::{Language, Member, PaddingSign, Qualifier};
use ubo_reflect::{Body, Counterpart, Declaration, Entry, OutlineTables, Shader};

use super::describe::{Host, byte_comparison, optional};
use super::files::{message, read_all};
use super::target::{self, Sought, Target};
use crate::ast::{Field, Input, Role};
use crate::errors::Errors;
use crate::expand::{self, ShaderChecks};

pub fn compare(input: &mut Input, errors: &mut Errors) -> ShaderChecks {
    let mut checks = ShaderChecks::default();
    let paths: Vec<_> = input.options.shaders.iter().map(|shader| &shader.value).collect();
    let files = read_all(&paths, &input.options, &mut checks.items, errors);
    let texts =
        || files.iter().map(|(_, shader)| shader).filter(|it| it.language == Language::Wgsl);
    input.options.lifts_uniform_constraints |=
        texts().next().is_some() && texts().all(|shader| shader.lifts_uniform_constraints);
    let sought = match input.role {
        Role::Struct => Sought::Struct,
        _ => Sought::Block(Some(input.kind())),
    };
    let mut constants = Constants::default();
    let ty = expand::concrete_type(input);
    let own_options = quote!(<#ty as __ubo::Derived>::__UBO_OPTIONS);
    let mut is_bare = !files.is_empty() && input.fields.len() == 1;
    for (path, shader) in &files {
        let Input { name, options, .. } = &*input;
        let found = target::find(shader, name, options, &own_options, sought, &mut checks.items);
        let mut targets = found.iter().flatten().flatten();
        is_bare &= shader.language == Language::Wgsl && targets.all(|it| it.entry.block.is_bare);
        let mut comparer = Comparer {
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
struct Constants {
    items: TokenStream,
    count: usize,
}

impl Constants {
    /// Adds a constant of type `ty`, and gives its name.
    fn add(&mut self, ty: TokenStream, value: TokenStream) -> Ident {
        let ident = format_ident!("__UBO_SHADER_{}", self.count);
        self.count += 1;
        self.items.extend(quote!(#[allow(long_running_const_eval)] const #ident: #ty = #value;));
        ident
    }
}

/// Compares a struct with one file.
struct Comparer<'a> {
    input: &'a Input<'a>,
    path: &'a LitStr,
    shader: &'a Shader,
    checks: &'a mut ShaderChecks,
    constants: &'a mut Constants,
    /// Whether a comparison goes by bytes, so that no table could mend a wrong offset.
    has_bytes: bool,
}

/// The struct's fields, paired by name with the members of one body of one target.
struct Pairing<'a> {
    target: &'a Target,
    body: Body<'a>,
    /// For each field, the index of its member in the order of the offsets.
    partners: Vec<Option<usize>>,
    /// Whether the struct's constant offsets must be the shader's.
    has_offsets: bool,
    /// Each field that comes too late, and what to say. Only constant offsets need the order.
    misordered: Vec<(&'a Ident, String)>,
    errors: Errors,
}

impl Pairing<'_> {
    fn mistakes(&self) -> usize {
        self.errors.count() + self.misordered.len()
    }
}

impl<'c> Comparer<'c> {
    /// Only the compiler knows the fields' types, so it picks among the pairings whose names agree.
    fn one_of(&mut self, targets: &[Target], errors: &mut Errors) {
        let is_storage = self.input.role == Role::Storage;
        let unportable = |it: &Target| it.unportable(self.shader, &self.input.options, is_storage);
        if let Some(mut messages) = targets.iter().map(unportable).collect::<Option<Vec<_>>>() {
            errors.at(self.path, messages.swap_remove(0));
        }
        if let [element @ Target { is_beside_block: true, .. }] = targets {
            return self.as_element(element, errors);
        }
        let names: Vec<&str> = self.input.fields.iter().map(|field| &*field.name).collect();
        let mut by_target = Vec::new();
        let mut closest: Option<Pairing> = None;
        for target in targets {
            let mut bodies = ubo_reflect::bodies(&target.entry.block, &names);
            bodies.retain(|body| !body.is_wrapped || self.input.role != Role::Struct);
            let mut by_body = Vec::new();
            for (index, body) in bodies.into_iter().enumerate() {
                let pairing = self.pair(target, body);
                let is_closer = |other: &Pairing| pairing.mistakes() < other.mistakes();
                if pairing.mistakes() == 0 {
                    by_body.push(self.comparison(&pairing));
                } else if index == 0 && closest.as_ref().is_none_or(is_closer) {
                    closest = Some(pairing);
                }
            }
            by_target.extend(self.pick(by_body, false));
        }
        match (self.pick(by_target, true), closest) {
            (Some(comparison), _) => self.field_checks(&comparison, self.has_constant_offsets()),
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

    /// A block that has a list with `max = _` has no constant offsets, and so needs no order. Only
    /// the compiler knows whether a nested struct has such a list.
    fn misordered(&mut self, field: &Ident, message: String, errors: &mut Errors) {
        if self.input.role == Role::Struct {
            return errors.at(field, message);
        }
        let ty = expand::concrete_type(self.input);
        let is_open = quote!(__ubo::type_of::<#ty>().has_open_lists());
        let check = quote_spanned!(field.span()=> __ubo::require(#is_open, #message));
        self.checks.items.extend(quote!(const _: () = #check;));
    }

    /// Compares the offsets and the stride of a struct that has a block of its own with `element`.
    /// The block has vouched for the names and the types.
    fn as_element(&mut self, element: &Target, errors: &mut Errors) {
        let is_placed = self.shader.language != Language::Glsl
            || element.entry.block.layout.is_some_and(Qualifier::is_fixed);
        if !self.has_constant_offsets() || !is_placed || errors.count() > 0 {
            return;
        }
        let tables = self.tables(element);
        let rules = expand::rules(self.input);
        let packing =
            quote!(__ubo::Packing { rules: #rules, other_layout: "", has_own_block: true });
        let bytes = byte_comparison(self.host(Some(packing)), &element.entry, &tables, 0);
        self.checks.items.extend(quote_spanned! {self.path.span()=>
            #[allow(long_running_const_eval)]
            const _: () = __ubo::check_element(&#bytes);
        });
    }

    fn tables(&self, Target { entry: Entry { block, .. }, .. }: &Target) -> OutlineTables {
        OutlineTables::new(block, block.is_bare, self.shader.language, Counterpart::Packed)
    }

    fn host(&self, packing: Option<TokenStream>) -> Host<'_> {
        let ty = expand::concrete_type(self.input);
        Host { rust: quote!(__ubo::type_of::<#ty>()), packing, options: &self.input.options }
    }

    /// A constant that is the first of `comparisons` to find no difference.
    fn pick(&mut self, mut comparisons: Vec<Ident>, by_offsets: bool) -> Option<Ident> {
        if comparisons.len() < 2 {
            return comparisons.pop();
        }
        let value = quote!(__ubo::Comparison::pick(&[#(#comparisons),*], #by_offsets));
        Some(self.constants.add(quote!(&__ubo::Comparison), value))
    }

    fn has_constant_offsets(&self) -> bool {
        self.input.role != Role::Struct && self.input.layout.is_fixed()
    }

    fn pair<'a>(&self, target: &'a Target, body: Body<'a>) -> Pairing<'a>
    where
        'c: 'a,
    {
        let (input, language) = (self.input, self.shader.language);
        let Entry { name, at, block, .. } = &target.entry;
        let mut errors = Errors::default();
        if let Some(message) = self.layout_difference(target) {
            errors.at(input.options.layout.as_ref().unwrap_or(self.path), message);
        }
        let has_offsets = self.has_constant_offsets() && errors.count() == 0;

        let record = body.record;
        let members = record.by_offset();
        let positions: HashMap<&str, usize> = members.iter().map(|it| &*it.name).zip(0..).collect();
        let fields: HashSet<&str> = input.fields.iter().map(|field| &*field.name).collect();
        let is_bare = block.is_bare && !body.is_wrapped && input.fields.len() == 1;
        // With constant offsets, ubo-core compares the nameless members by their bytes.
        let (is_nameless, by_bytes) = (record.is_nameless(), has_offsets && record.is_nameless());
        let partner = |(index, field): (usize, &Field)| {
            let named = record.partner_of(&field.name, |name| fields.contains(name));
            let named = named.map(|index| &record.members[index]).filter(|it| !it.is_nameless);
            let named = named.map(|member| positions[&*member.name]);
            let in_order = members.get(index).filter(|member| member.is_nameless || is_bare);
            let in_order = in_order.map(|_| index);
            if by_bytes { named.or(in_order) } else { in_order.or(named) }
        };
        let partners: Vec<Option<usize>> = input.fields.iter().enumerate().map(partner).collect();
        let claimed: HashSet<usize> = partners.iter().flatten().copied().collect();
        let unclaimed = (0..members.len()).filter(|index| !claimed.contains(index));
        let mut unclaimed: Vec<&Declaration> = unclaimed.map(|index| members[index]).collect();
        unclaimed.retain(|member| !(by_bytes && member.is_nameless));

        let is_as_written = members.iter().zip(&record.members).all(|(a, b)| a.name == b.name);
        let order = if is_as_written { "shader's order" } else { "order of the shader's offsets" };
        let (mut previous, mut misordered) = (None, Vec::new());
        for (Field { ident, name: own, .. }, &partner) in input.fields.iter().zip(&partners) {
            let Some(member) = partner else {
                if !(if is_nameless { by_bytes } else { input.allows_inactive() }) {
                    let cure = match is_nameless {
                        true => Language::COUNTS_DIFFER.into(),
                        false => self.cure_for_missing(own, &mut unclaimed),
                    };
                    errors.at(ident, format!("`{name}` at {at} has no member `{own}`: {cure}"));
                }
                continue;
            };
            if members[member].is_nameless {
                continue;
            }
            let is_ordered = has_offsets || input.role == Role::Struct;
            let before = previous.replace((ident, member));
            if let Some((before, _)) = before.filter(|&(_, last)| is_ordered && member < last) {
                let at = &members[member].at;
                let message = format!(
                    "`{ident}` comes after `{before}` in Rust, but before it at {at}: put the \
                     fields in the {order}"
                );
                misordered.push((*ident, message));
            }
        }
        for member in unclaimed {
            let (member, at) = (member.spelled(language), &member.at);
            errors.at(self.path, format!("`{member}` at {at} has no field: add one"));
        }
        Pairing { target, body, partners, has_offsets, misordered, errors }
    }

    /// A likely misspelling is one mistake, so its member leaves `unclaimed`.
    fn cure_for_missing(&self, name: &str, unclaimed: &mut Vec<&Declaration>) -> String {
        let is_leftover = PaddingSign::of(name) != PaddingSign::None;
        let near = ubo_layout::nearest(name, unclaimed.iter().map(|member| &*member.name));
        if let Some(index) = unclaimed.iter().position(|member| Some(&*member.name) == near) {
            let Declaration { name, at, .. } = unclaimed.remove(index);
            return format!("did you mean `#[ubo(rename = \"{name}\")]`, for the one at {at}?");
        }
        let switch = match self.shader.language {
            Language::Glsl => " or switch it on with `defines(...)`",
            Language::Wgsl | Language::SpirV => "",
        };
        let allow = match self.input.role {
            Role::Struct => "",
            _ => ", or put `#[ubo(allow_inactive)]` on the block",
        };
        let delete = if is_leftover { Member::LEFTOVER_PADDING } else { "" };
        format!("{delete}add it there{switch}, or add `#[ubo(skip)]`{allow}")
    }

    /// Compares the struct's `layout` with GLSL's qualifier. Elsewhere only the offsets count, as
    /// they do for a struct that states no layout.
    fn layout_difference(&self, target: &Target) -> Option<String> {
        let Input { role, layout: ours, options, .. } = self.input;
        let Entry { name, at, block, .. } = &target.entry;
        let theirs = block.layout.unwrap_or(Qualifier::Shared);
        let goes_by_offsets = match ours {
            _ if options.layout.is_none() => theirs.is_fixed(),
            Qualifier::Wgsl => block.is_constant,
            // Matching by name is right under any layout. The text names none, or none that Rust
            // can follow.
            Qualifier::Shared => {
                block.has_vulkan_default || theirs.is_fixed() && !block.is_constant
            }
            _ => false,
        };
        if self.shader.language != Language::Glsl
            || *role == Role::Struct
            || *ours == theirs
            || goes_by_offsets
        {
            return None;
        }
        let word = theirs.word();
        let found = match block.layout {
            Some(_) if block.has_vulkan_default => {
                format!("has no layout qualifier, which in Vulkan means `{word}`")
            }
            Some(_) => format!("says `layout({word})`"),
            None => {
                "has no layout qualifier, so it is `shared`: the driver picks its offsets".into()
            }
        };
        let mut other_cure = match theirs {
            _ if theirs == role.default_layout(options) => "remove `layout` from the struct".into(),
            _ if theirs.is_fixed() => format!("add `#[ubo(layout = \"{word}\")]`"),
            _ => format!("add `#[ubo(layout = \"{word}\")]` and write through `bind_layout`"),
        };
        if block.layout.is_none() {
            other_cure += ". If the shader is for Vulkan, add the option `vulkan`";
        }
        let qualifier = if *ours == Qualifier::Wgsl { "std140" } else { ours.word() };
        let holder = if target.is_struct { "the block that holds " } else { "" };
        Some(format!(
            "the struct is {}, but {holder}`{name}` at {at} {found}. Write `layout({qualifier})` \
             in the shader, or {other_cure}",
            ours.word()
        ))
    }

    /// Adds a constant that holds both sides, and gives its name.
    fn comparison(&mut self, pairing: &Pairing) -> Ident {
        let (input, language) = (self.input, self.shader.language);
        let block = &pairing.target.entry.block;
        let tables = self.tables(pairing.target);
        let first = tables.first_member(pairing.body.is_wrapped);
        let partners =
            pairing.partners.iter().map(|index| optional(index.map(|index| first + index)));
        let is_ordered = pairing.has_offsets || input.role == Role::Struct;
        let other_layout = match block.layout.filter(|_| block.is_constant) {
            Some(theirs) if theirs == input.layout => String::new(),
            Some(theirs) => format!(", or add `#[ubo(layout = \"{}\")]`", theirs.word()),
            None => {
                ", or add `#[ubo(layout = \"shared\")]` and write through `ShaderBlocks::layout`"
                    .into()
            }
        };
        // A module does not say what padding its block ends in, and all that comes before is
        // compared.
        let has_size =
            language == Language::Wgsl || language == Language::Glsl && !pairing.target.is_struct;
        let needed = if has_size { block.size } else { 0 };
        let rules = expand::rules(input);
        let packing = quote! {
            __ubo::Packing { rules: #rules, other_layout: #other_layout, has_own_block: false }
        };
        let host = self.host(pairing.has_offsets.then_some(packing));
        let bytes = byte_comparison(host, &pairing.target.entry, &tables, needed);
        let holds_nameless = pairing.body.record.holds_nameless();
        self.has_bytes |= pairing.has_offsets && holds_nameless;
        let language = language as usize;
        let value = quote! {
            &__ubo::Comparison {
                bytes: #bytes,
                partners: &[#(#partners),*],
                language: __ubo::Language::ALL[#language],
                is_ordered: #is_ordered,
                holds_nameless: #holds_nameless,
            }
        };
        self.constants.add(quote!(&__ubo::Comparison), value)
    }

    /// Adds a constant for each field, so that each mistake is an error of its own, at that field.
    fn field_checks(&mut self, comparison: &Ident, compares_offsets: bool) {
        let mut misplaced = compares_offsets.then(|| {
            self.constants.add(quote!(__ubo::usize), quote!(#comparison.first_misplaced()))
        });
        // A block that lacks parts can still be written through `bind_layout`.
        if let Some(first) = misplaced.take_if(|_| self.input.allows_inactive() && !self.has_bytes)
        {
            let check =
                quote_spanned!(self.path.span()=> __ubo::Comparison::check_places(#comparison));
            self.checks.on_constant_use.extend(quote!(if #first != __ubo::usize::MAX { #check; }));
        }
        for (index, field) in self.input.fields.iter().enumerate() {
            let span = field.ident.span();
            let types = quote_spanned!(span=> __ubo::Comparison::check(#comparison, #index));
            let check = quote_spanned!(span=> __ubo::Comparison::check_places(#comparison));
            let places = misplaced.iter().map(|first| quote!(if #first == #index { #check }));
            self.checks.items.extend(quote! {
                #[allow(long_running_const_eval)] const _: () = { #types; #(#places)* };
            });
        }
    }
}
