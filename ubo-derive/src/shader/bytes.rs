//! `#[ubo(shader = "...")]` under `MatchesShader`. Only the compiler knows the fields' types and
//! offsets, so the whole comparison is a constant.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use ubo_layout::{BlockKind, Language, Qualifier};

use super::describe::byte_comparison;
use super::files::{message, read_all};
use super::target::{self, Sought, Target};
use crate::attr::Options;
use crate::errors::Errors;

/// The checks of the struct `name`, whose description is `rust`. `spans` are its fields'.
pub fn compare_bytes(
    name: &str,
    rust: &TokenStream,
    spans: &[Span],
    options: &Options,
    errors: &mut Errors,
) -> TokenStream {
    let mut items = TokenStream::new();
    let paths: Vec<_> = options.shaders.iter().map(|shader| &shader.value).collect();
    let sought = Sought::Block(options.push_constant.as_ref().map(|_| BlockKind::PushConstant));
    for (path, shader) in read_all(&paths, options, &mut items, errors) {
        let lists = target::find(&shader, name, options, sought, &mut items);
        let lists = lists.map_err(|fault| errors.at(&path, message(&fault))).unwrap_or_default();
        for targets in lists {
            let comparison = the_one(name, &targets).and_then(|target| {
                left_to_driver(target, shader.language).map_or(Ok(()), Err)?;
                target.unportable(&shader, options, false).map_or(Ok(()), Err)?;
                byte_comparison(rust, None, options, target, &shader)
            });
            match comparison {
                Ok((comparison, nodes)) => items.extend(check(&comparison, nodes, spans)),
                Err(message) => errors.at(&path, message),
            }
        }
    }
    items
}

/// A struct that fits one block of push constants may well be meant for another.
fn the_one<'a>(name: &str, targets: &'a [Target]) -> Result<&'a Target, String> {
    if let [only] = targets {
        return Ok(only);
    }
    let labels: Vec<String> = targets.iter().map(|target| target.entry.label()).collect();
    Err(message(&ubo_reflect::several_push_constants(name, labels.iter().map(String::as_str))))
}

/// A constant that fails at the field that is to blame.
fn check(comparison: &TokenStream, nodes: usize, spans: &[Span]) -> TokenStream {
    let members = nodes + spans.len();
    let arms = spans.iter().enumerate().map(|(index, &span)| {
        let fail = quote_spanned!(span=> __ubo::Text::fail(&__ubo_text));
        quote!(#index => #fail,)
    });
    quote! {
        #[allow(long_running_const_eval)]
        const _: () = {
            let mut __ubo_slots = [__ubo::SwapSlot::EMPTY; __ubo::SwapSlot::PER_MEMBER * #members];
            if let __ubo::Some(__ubo::Difference { field: __ubo_field, text: __ubo_text }) =
                __ubo::ByteComparison::difference(const { &#comparison }, &mut __ubo_slots)
            {
                match __ubo_field { #(#arms)* _ => __ubo::Text::fail(&__ubo_text) }
            }
        };
    }
}

fn left_to_driver(Target { entry, is_struct, .. }: &Target, language: Language) -> Option<String> {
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
