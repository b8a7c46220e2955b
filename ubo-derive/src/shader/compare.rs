//! `#[ubo(shader = "...")]`. Names, order and the layout qualifier are compared here. Types are
//! known only to the compiler, so each field gets a constant that compares it in ubo-core.

use std::collections::{HashMap, HashSet};

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::LitStr;
use syn::spanned::Spanned;

use super::describe::Constants;
use crate::errors::Errors;
use crate::expand::{self, ShaderChecks};
use crate::model::{Input, Role};
use crate::names;
use crate::reader::{Block, Declared, Member};

pub fn compare(input: &Input, errors: &mut Errors) -> ShaderChecks {
    let mut comparer = Comparer {
        input,
        errors,
        checks: ShaderChecks::default(),
        constants: Constants::default(),
    };
    // After a mistake, differences could come from the mistake alone.
    for path in input.options.shaders.iter().filter(|_| input.first_mistake.is_none()) {
        if let Err(message) = comparer.shader(path) {
            comparer.errors.at(path, message);
        }
    }
    comparer.checks.items.extend(comparer.constants.items);
    comparer.checks
}

struct Comparer<'a> {
    input: &'a Input<'a>,
    errors: &'a mut Errors,
    checks: ShaderChecks,
    constants: Constants,
}

impl Comparer<'_> {
    fn shader(&mut self, path: &LitStr) -> Result<(), String> {
        let (name, is_storage) = (&self.input.name, self.input.role == Role::Storage);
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
        // A file with several stages declares a block once for each.
        for declared in found {
            let block = declared.block.as_ref()?;
            let same_layout = self.qualifiers(path, declared, block);
            // WebGL2 is std140 whatever the block says, and cannot check order when it runs.
            let constant = same_layout && (self.input.is_fixed() || shader.may_be_webgl);
            self.members(path, declared, block, constant);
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
        let (ours, options) = (self.input.layout, &self.input.options);
        if let (Some(ours), Some(theirs)) = (&options.binding, block.binding) {
            let message = format!(
                "`{name}` has `binding = {theirs}` at {at}, but another in Rust: make them the same"
            );
            self.checks.items.extend(quote_spanned!(ours.span()=> const _: () = __ubo::check_binding(#ours, #theirs, #message);));
        }
        let theirs = block.layout.unwrap_or("shared");
        if theirs == ours {
            return true;
        }
        let found = match block.layout {
            Some(layout) => format!("says `layout({layout})`"),
            None => {
                "has no layout qualifier, so it is `shared`: the driver picks its offsets".into()
            }
        };
        let other_cure = match theirs {
            "std140" if ours != "std430" => ", or remove `layout` from the struct".into(),
            "shared" | "packed" if ours != "std430" => {
                format!(", or add `#[ubo(layout = \"{theirs}\")]` and write through `bind_layout`")
            }
            _ => String::new(),
        };
        let message = format!(
            "the struct is {ours}, but `{name}` at {at} {found}. Write `layout({ours})` in the shader{other_cure}"
        );
        self.errors.at(options.layout.as_ref().unwrap_or(path), message);
        false
    }

    /// With `constant`, whatever decides an offset must agree too.
    fn members(
        &mut self,
        path: &LitStr,
        Declared { name, at, .. }: &Declared,
        block: &Block,
        constant: bool,
    ) {
        let (input, errors_before) = (self.input, self.errors.count());
        let indices: HashMap<&str, usize> =
            block.members.iter().map(|member| &*member.name).zip(0..).collect();
        let field_names: HashSet<&str> = input.fields.iter().map(|field| &*field.name).collect();
        let mut unclaimed: Vec<&Member> =
            block.members.iter().filter(|member| !field_names.contains(&*member.name)).collect();

        let (rust, glsl) =
            (expand::concrete_description(input), self.constants.describe(name, &block.members));
        let (rules, allow_inactive) = (expand::rules(input), input.allows_inactive());
        let rules = if constant { quote!(__ubo::Some(#rules)) } else { quote!(__ubo::None) };
        let comparison = quote::format_ident!("{glsl}_COMPARISON");
        let mut items = quote! {
            const #comparison: &__ubo::Comparison = &__ubo::Comparison { rust: #rust, glsl: #glsl, rules: #rules, allow_inactive: #allow_inactive };
        };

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
            if let Some((before, _)) =
                previous.replace((ident, member)).filter(|&(_, last)| constant && member < last)
            {
                let at = &block.members[member].at;
                self.errors.at(ident, format!("`{ident}` comes after `{before}` in Rust, but before it at {at}: put the fields in the shader's order"));
            }
            items.extend(checked(quote_spanned!(ident.span()=> __ubo::Comparison::check(#comparison, #index, #member))));
        }
        for member @ Member { name: missing, at, .. } in unclaimed {
            self.errors.at(
                path,
                format!("`{} {missing}` at {at} has no field: add one", member.type_name()),
            );
        }

        // A uniform block that lacks parts can still be written through `bind_layout`.
        if allow_inactive && input.is_fixed() && self.errors.count() == errors_before {
            let check =
                quote_spanned!(path.span()=> __ubo::Comparison::check_nothing_moved(#comparison));
            match input.role {
                Role::Storage => items.extend(checked(check)),
                _ => self.checks.on_std140_use.extend(quote!(#check;)),
            }
        }
        self.checks.items.extend(items);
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
