//! `#[ubo(shader = "...")]`. Names, order and the layout qualifier are compared here. Types are
//! known only to the compiler, so each field gets a constant that compares it in ubo-core.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::LitStr;
use syn::spanned::Spanned;
use ubo_glsl::{Block, Declared, Member, Packing};

use super::describe::Constants;
use crate::ast::{Input, Layout, Role};
use crate::errors::Errors;
use crate::expand::{self, ShaderChecks};
use crate::names;

pub fn compare(input: &Input, errors: &mut Errors) -> ShaderChecks {
    let mut comparer = Comparer {
        input,
        errors,
        checks: ShaderChecks::default(),
        constants: Constants::default(),
    };
    for path in input.options.shaders.iter().map(|shader| &shader.value) {
        if let Err(message) = comparer.shader(path) {
            comparer.errors.at(path, message);
        }
    }
    comparer.checks.items.extend(comparer.constants.items);
    comparer.checks
}

/// Where all that decides an offset must agree too, such as order and major axis.
#[derive(Clone, Copy, PartialEq)]
enum Strict {
    Never,
    /// WebGL2 is std140 whatever the block says, and cannot check order when it runs.
    OnTheWeb,
    Always,
}

struct Comparer<'a> {
    input: &'a Input<'a>,
    errors: &'a mut Errors,
    checks: ShaderChecks,
    constants: Constants,
}

impl Comparer<'_> {
    fn shader(&mut self, path: &LitStr) -> Result<(), String> {
        let name = &self.input.name;
        let is_storage = self.input.role == Role::Storage;
        let shader = super::read(path, &self.input.options, &mut self.checks.items)?;
        let named = shader.blocks.iter().filter(|block| *block.name == **name);
        let (found, other_kind): (Vec<_>, Vec<_>) =
            named.partition(|block| block.is_storage == is_storage);
        match (&found[..], &other_kind[..]) {
            ([], []) => return Err(shader.missing(name)),
            ([], [Declared { at, .. }, ..]) => {
                let (kind, derive) = if is_storage {
                    ("uniform", "UniformBlock")
                } else {
                    ("storage", "StorageBlock")
                };
                return Err(format!(
                    "`{name}` at {at} is a {kind} block: derive `{derive}` instead"
                ));
            }
            _ => {}
        }
        if let Some(doubt) = found.iter().find_map(|declared| declared.doubt.as_ref()) {
            self.checks.warnings.extend(super::warning(path, &doubt.about(name)));
        }
        // A file with several stages declares a block once for each.
        for declared in found {
            let block = declared.block.as_ref()?;
            let strict = match self.qualifiers(path, declared, block) {
                true if self.input.layout.is_fixed() || shader.may_be_webgl => Strict::Always,
                true if !is_storage => Strict::OnTheWeb,
                _ => Strict::Never,
            };
            self.members(path, declared, block, strict);
        }
        Ok(())
    }

    /// Compares `layout` and `binding`. True if the layouts agree.
    fn qualifiers(
        &mut self,
        path: &LitStr,
        Declared { name, at, .. }: &Declared,
        block: &Block,
    ) -> bool {
        let ours = self.input.layout;
        let options = &self.input.options;
        if let (Some(ours), Some(theirs)) = (&options.binding, block.binding) {
            let message = format!(
                "`{name}` has `binding = {theirs}` at {at}, but another in Rust: make them the same"
            );
            self.checks.items.extend(quote_spanned!(ours.span()=> const _: () = { let __ubo_binding: __ubo::u32 = #ours; __ubo::require(__ubo_binding == #theirs, #message) };));
        }
        let theirs = block.layout.unwrap_or(Packing::Shared).word();
        // Matching by name is right under any layout, and the text itself names none.
        if theirs == ours.word() || block.has_vulkan_default && ours == Layout::Shared {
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
        let role = self.input.role;
        let other_cure = match role.layout_named(theirs) {
            Some(layout) if layout == role.layouts()[0] => {
                ", or remove `layout` from the struct".into()
            }
            Some(layout) if layout.is_fixed() => {
                format!(", or add `#[ubo(layout = \"{theirs}\")]`")
            }
            Some(_) => {
                format!(", or add `#[ubo(layout = \"{theirs}\")]` and write through `bind_layout`")
            }
            None => String::new(),
        };
        let ours = ours.word();
        let message = format!(
            "the struct is {ours}, but `{name}` at {at} {found}. Write `layout({ours})` in the shader{other_cure}"
        );
        self.errors.at(options.layout.as_ref().unwrap_or(path), message);
        false
    }

    fn members(
        &mut self,
        path: &LitStr,
        Declared { name, at, .. }: &Declared,
        block: &Block,
        strict: Strict,
    ) {
        let input = self.input;
        let errors_before = self.errors.count();
        let indices: HashMap<&str, usize> =
            block.members.iter().map(|member| &*member.name).zip(0..).collect();
        let field_names: HashSet<&str> = input.fields.iter().map(|field| &*field.name).collect();
        let mut unclaimed: Vec<&Member> =
            block.members.iter().filter(|member| !field_names.contains(&*member.name)).collect();

        let (comparison, mut items) = self.comparison(name, block, strict);
        let allow_inactive = input.allows_inactive();

        let mut previous = None;
        for (index, field) in input.fields.iter().enumerate() {
            let ident = field.ident;
            let Some(&member) = indices.get(&*field.name) else {
                if !allow_inactive {
                    let cure = cure_for_missing(&field.name, &mut unclaimed);
                    self.errors.at(
                        ident,
                        format!("`{name}` at {at} has no member `{}`: {cure}", field.name),
                    );
                }
                continue;
            };
            if let Some((before, _)) = previous
                .replace((ident, member))
                .filter(|&(_, last)| strict != Strict::Never && member < last)
            {
                let at = &block.members[member].at;
                let message = format!(
                    "`{ident}` comes after `{before}` in Rust, but before it at {at}: put the fields in the shader's order"
                );
                match strict {
                    Strict::Always => self.errors.at(ident, message),
                    _ => {
                        let message = message + ", which WebGL2 needs";
                        items.extend(quote_spanned!(ident.span()=> const _: () = __ubo::require(!__ubo::ON_THE_WEB, #message);));
                    }
                }
            }
            items.extend(checked(quote_spanned!(ident.span()=> __ubo::Comparison::check(#comparison, #index, #member))));
        }
        for member @ Member { name: missing, at, .. } in unclaimed {
            self.errors.at(
                path,
                format!("`{} {missing}` at {at} has no field: add one", member.type_name()),
            );
        }

        // A block that lacks parts can still be written through `bind_layout`.
        if allow_inactive && input.layout.is_fixed() && self.errors.count() == errors_before {
            let check =
                quote_spanned!(path.span()=> __ubo::Comparison::check_nothing_moved(#comparison););
            self.checks.on_constant_use.extend(check);
        }
        self.checks.items.extend(items);
    }

    /// The name of a constant that holds both descriptions, and its item.
    fn comparison(&mut self, name: &str, block: &Block, strict: Strict) -> (Ident, TokenStream) {
        let ty = expand::concrete_type(self.input);
        let glsl = self.constants.describe(name, &block.members);
        let rules = expand::rules(self.input);
        let allow_inactive = self.input.allows_inactive();
        let is_strict = match strict {
            Strict::Never => quote!(false),
            Strict::OnTheWeb => quote!(__ubo::ON_THE_WEB),
            Strict::Always => quote!(true),
        };
        let ident = quote::format_ident!("{glsl}_COMPARISON");
        let fields = self.input.fields.len();
        let members = block.members.len();
        let item = quote! {
            const #ident: &__ubo::Comparison = &__ubo::Comparison {
                rust: __ubo::type_of::<#ty>(),
                glsl: #glsl,
                rules: if #is_strict { __ubo::Some(#rules) } else { __ubo::None },
                allow_inactive: #allow_inactive,
                rust_ends: &__ubo::ends::<#fields>(__ubo::type_of::<#ty>(), #rules),
                glsl_ends: &__ubo::ends::<#members>(#glsl, #rules),
            };
        };
        (ident, item)
    }
}

fn checked(check: TokenStream) -> TokenStream {
    quote!(#[allow(long_running_const_eval)] const _: () = #check;)
}

/// A likely misspelling is one mistake, so its member leaves `unclaimed`.
fn cure_for_missing(name: &str, unclaimed: &mut Vec<&Member>) -> String {
    let near = names::nearest(name, unclaimed.iter().map(|member| &*member.name));
    match unclaimed.iter().position(|member| Some(&*member.name) == near) {
        Some(index) => {
            let Member { name, at, .. } = unclaimed.remove(index);
            format!("did you mean `#[ubo(rename = \"{name}\")]`, for the one at {at}?")
        }
        None => "add it there or switch it on with `defines(...)`, or add `#[ubo(skip)]`, or put \
                 `#[ubo(allow_inactive)]` on the block"
            .into(),
    }
}
