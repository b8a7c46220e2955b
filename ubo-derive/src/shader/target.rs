//! Finds what a Rust struct stands for in one shader, and compares their bindings.
//!
//! A struct's name, or one of its aliases, may find a block, several variables of one type, or a
//! struct inside some block. Each distinct one is a *target* that the struct is then compared with.
//! The rules of the search are ubo-reflect's, so the macros find what a program finds at run time.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;
use syn::Expr;
use syn::spanned::Spanned;
use ubo_layout::{BlockKind, Language};
use ubo_reflect::{DeclaredBlock, Entry, Result, Search, Shader, Wanted};

use crate::attr::UboOptions;
use crate::written;

/// What a derive looks for.
#[derive(Clone, Copy)]
pub enum Sought {
    /// A block of this kind or of any, or failing that, a struct that a block holds.
    Block(Option<BlockKind>),
    /// A struct, whose offsets do not matter.
    Struct,
}

/// A block or a struct that was found.
pub struct ShaderTarget {
    pub entry: Entry<DeclaredBlock>,
    /// Whether `entry` stands for a struct of the shader, and not for a block.
    pub is_struct: bool,
    /// Whether this is the element of an array, and the Rust struct has a block of its own too.
    pub is_beside_block: bool,
}

impl ShaderTarget {
    /// The error, if this is WGSL that a wgpu back end which the struct has to support would
    /// misread or refuse. `is_storage` says that the Rust struct derives `StorageBlock`.
    pub fn unportable(
        &self,
        shader: &Shader,
        options: &UboOptions,
        is_storage: bool,
    ) -> Option<String> {
        let block = Some(&self.entry.block).filter(|_| shader.language == Language::Wgsl)?;
        let holder = shader.holder_of(&self.entry, self.is_struct).unless_storage(is_storage);
        block.unportable(options.backends, holder, block.size_in_wgsl(), block.stride)
    }
}

/// The targets of the struct called `name`, as lists. The struct has to fit one target of each
/// list. A list has several only where there is a choice, as among blocks of push constants.
///
/// Adds the checks of the struct's `set` and `binding` to `items`. Those read the constant
/// `own_options`, so that the user's expressions are written only once.
pub fn find(
    shader: &Shader,
    name: &str,
    options: &UboOptions,
    own_options: &TokenStream,
    sought: Sought,
    items: &mut TokenStream,
) -> Result<Vec<Vec<ShaderTarget>>> {
    let number = |given: &Option<Expr>| written::literal(given.as_ref()?)?.base10_parse().ok();
    let aliases: Vec<String> = options.aliases.iter().map(|alias| alias.value()).collect();
    let aliases: Vec<&str> = aliases.iter().map(String::as_str).collect();
    let (set, binding) = (number(&options.set), number(&options.binding));
    let wanted = Wanted { aliases: &aliases, set, binding, ..Wanted::named(name) };
    let search = match sought {
        Sought::Block(kind) => shader.search(Wanted { kind, ..wanted })?,
        Sought::Struct => Search::Struct(shader.search_struct(wanted)?),
    };
    let (entries, is_choice, is_struct) = match &search {
        Search::Struct(entries) => (entries.iter().collect::<Vec<_>>(), false, true),
        Search::Blocks(found) => {
            let entries = found.hits.iter().map(|hit| &shader.blocks[hit.index]);
            (entries.collect(), found.is_choice, false)
        }
    };

    // In GLSL each stage must have the struct's binding, so each is checked alone. Elsewhere
    // several variables may share a type, and one of them with that binding is enough.
    let group_size = if shader.language == Language::Glsl { 1 } else { usize::MAX };
    let variables = entries.chunks(group_size);
    items.extend(variables.map(|variables| check_binding(variables, options, own_options)));

    // Stages and variables repeat a block. Each is kept once, so that one mistake gives one error.
    let mut seen = HashSet::new();
    let mut targets = Vec::new();
    let elements = match sought {
        Sought::Block(kind) if !is_struct && !is_choice => {
            shader.elements_beside(Wanted { kind, ..wanted })
        }
        _ => Vec::new(),
    };
    let own = entries.into_iter().map(|entry| (entry, false));
    for (entry, is_beside_block) in own.chain(elements.iter().map(|entry| (entry, true))) {
        let block = entry.block.clone()?;
        if seen.insert(block.fingerprint()) {
            let is_struct = is_struct || is_beside_block;
            targets.push(ShaderTarget {
                entry: entry.with_block(block),
                is_struct,
                is_beside_block,
            });
        }
    }
    Ok(if is_choice { vec![targets] } else { targets.into_iter().map(|it| vec![it]).collect() })
}

/// A constant that fails unless one of `variables` has the struct's `set` and `binding`, as far as
/// both sides give them.
fn check_binding(
    variables: &[&Entry<Result<DeclaredBlock>>],
    options: &UboOptions,
    own_options: &TokenStream,
) -> TokenStream {
    let mut span = None;
    // The error shows what the first variable that can be compared has.
    let mut shown = Vec::new();
    let mut conditions = Vec::new();
    for variable in variables {
        let pairs =
            [("set", &options.set, variable.set), ("binding", &options.binding, variable.binding)];
        let pairs = pairs
            .into_iter()
            .filter_map(|(key, ours, theirs)| Some((key, ours.as_ref()?, theirs?)));
        let mut tests = Vec::new();
        for (key, ours, theirs) in pairs {
            span = Some(ours.span());
            shown.extend(conditions.is_empty().then(|| (format!("{key} = {theirs}"), variable)));
            let key = Ident::new(key, ours.span());
            tests.push(quote_spanned!(ours.span()=> #own_options.#key.unwrap() == #theirs));
        }
        conditions.extend((!tests.is_empty()).then(|| quote::quote!(#(#tests)&&*)));
    }

    let (Some(span), Some((_, Entry { name, at, .. }))) = (span, shown.first()) else {
        return TokenStream::new();
    };
    let theirs = shown.iter().map(|(text, _)| &**text).collect::<Vec<_>>().join(", ");
    let message =
        format!("`{name}` has `{theirs}` at {at}, but another in Rust: make them the same");
    quote_spanned!(span=> const _: () = __ubo::require(#(#conditions)||*, #message);)
}
