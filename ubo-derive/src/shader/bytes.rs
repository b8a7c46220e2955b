//! Checks a `MatchesShader` struct against the files that it names in `shader = "..."`.
//!
//! Only the compiler knows the fields' types and offsets, so the macro compares nothing but
//! bindings and what the shader alone decides. It finds the struct's block in each file, and writes
//! a constant that holds both sides and calls ubo-core's comparison by bytes. If that finds a
//! difference, the constant fails at the field that is to blame.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use ubo_layout::{Api, BlockKind, Language, Qualifier};
use ubo_reflect::{Counterpart, Entry, OutlineTables, Shader};

use super::describe::{RustStructSide, byte_comparison};
use super::files::{message, read_all};
use super::target::{self, ShaderTarget, Sought};
use crate::attr::UboOptions;
use crate::errors::Errors;

/// The items that check the struct `name`. `rust` is an expression for its description, and
/// `own_options` for the constant that holds its `set` and `binding`. `spans` has the span of each
/// field.
pub fn compare_bytes(
    name: &str,
    own_options: &TokenStream,
    rust: &TokenStream,
    spans: &[Span],
    options: &UboOptions,
    errors: &mut Errors,
) -> TokenStream {
    let mut items = TokenStream::new();
    let paths: Vec<_> = options.shaders.iter().map(|shader| &shader.value).collect();
    let sought = Sought::Block(options.push_constant.as_ref().map(|_| BlockKind::PushConstant));
    for (path, shader) in read_all(&paths, options, &mut items, errors) {
        let lists = target::find(&shader, name, options, own_options, sought, &mut items);
        let lists = lists.map_err(|fault| errors.at(&path, message(&fault))).unwrap_or_default();
        for targets in lists {
            let rust_side = RustStructSide { rust: rust.clone(), packing: None, options };
            match the_one(name, &targets)
                .and_then(|target| check(rust_side, target, &shader, spans))
            {
                Ok(check) => items.extend(check),
                Err(message) => errors.at(&path, message),
            }
        }
    }
    items
}

/// The only one of `targets`, or an error's text if there are several blocks of push constants. A
/// struct that fits one of those may well be meant for another.
fn the_one<'a>(name: &str, targets: &'a [ShaderTarget]) -> Result<&'a ShaderTarget, String> {
    if let [only] = targets {
        return Ok(only);
    }
    let labels: Vec<String> = targets.iter().map(|target| target.entry.label()).collect();
    Err(message(&ubo_reflect::several_push_constants(name, labels.iter().map(String::as_str))))
}

/// A constant that compares the struct with `target`, and fails at the field that is to blame. The
/// error is a message, for a target that cannot be compared.
fn check(
    rust_side: RustStructSide,
    target: &ShaderTarget,
    shader: &Shader,
    spans: &[Span],
) -> Result<TokenStream, String> {
    left_to_driver(target, shader.language).map_or(Ok(()), Err)?;
    target.unportable(shader, rust_side.options, false).map_or(Ok(()), Err)?;

    let Entry { block, kind, .. } = &target.entry;
    let tables = OutlineTables::new(
        block,
        block.is_bare,
        shader.language,
        Counterpart::OwnMemory(&shader.usage),
    );
    tables.check_order()?;
    let api = Api::of(shader.language, shader.is_vulkan);
    let needed = api.least_buffer(*kind, block.size, block.size_in_wgsl());
    let comparison = byte_comparison(rust_side, &target.entry, &tables, needed);

    // A constant cannot allocate, so it gets room for its search for swapped fields from here.
    let members = tables.nodes.len() + spans.len();
    // A panic points at its call, so each field has a call with its own span.
    let arms = spans.iter().enumerate().map(|(index, &span)| {
        let fail = quote_spanned!(span=> __ubo_text.fail());
        quote!(#index => #fail,)
    });
    Ok(quote! {
        #[allow(long_running_const_eval)]
        const _: () = {
            let mut __ubo_swaps =
                [__ubo::SwapEntry::EMPTY; __ubo::SwapEntry::PER_MEMBER * #members];
            if let __ubo::Some(__ubo::Difference { field: __ubo_field, text: __ubo_text }) =
                __ubo::ByteComparison::difference(const { &#comparison }, &mut __ubo_swaps)
            {
                match __ubo_field { #(#arms)* _ => __ubo_text.fail() }
            }
        };
    })
}

/// The error for a GLSL block whose offsets are not in its text, if `target` is or is in one.
fn left_to_driver(
    ShaderTarget { entry, is_struct, .. }: &ShaderTarget,
    language: Language,
) -> Option<String> {
    let layout = entry.block.layout;
    if language != Language::Glsl || layout.is_some_and(Qualifier::is_fixed) {
        return None;
    }
    let holder = if *is_struct { "the block that holds " } else { "" };
    let why = layout.map_or("has no layout qualifier, which means `shared`".into(), |layout| {
        format!("says `layout({})`", layout.word())
    });
    Some(format!("{holder}`{}` at {} {why}, {}", entry.name, entry.at, Language::LEFT_TO_DRIVER))
}
