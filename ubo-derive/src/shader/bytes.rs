//! `#[ubo(shader = "...")]` under `MatchesShader`. Only the compiler knows the fields' types and
//! offsets, so the whole comparison is a constant.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use ubo_layout::{BlockKind, Language, Qualifier};

use super::describe::{Constants, byte_comparison};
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
    let mut constants = Constants::default();
    let paths: Vec<_> = options.shaders.iter().map(|shader| &shader.value).collect();
    let sought = Sought::Block(options.push_constant.as_ref().map(|_| BlockKind::PushConstant));
    for (path, shader) in read_all(&paths, options, &mut constants.items, errors) {
        let lists = target::find(&shader, name, options, sought, &mut constants.items);
        for targets in lists.map_err(|fault| errors.at(&path, message(&fault))).unwrap_or_default()
        {
            if let Some(message) = left_to_driver(&targets[0], shader.language) {
                errors.at(&path, message);
                continue;
            }
            let mut best = None;
            for Target { entry, .. } in &targets {
                let allow_inactive = options.allow_inactive.is_some();
                let own =
                    byte_comparison(rust.clone(), None, allow_inactive, entry, shader.language);
                let ty = quote!(&__ubo::Verdict<'_>);
                let own = constants.add(quote!(&__ubo::ByteComparison<'_>), quote!(&#own));
                let own = constants.add(ty.clone(), quote!(&#own.verdict()));
                let pick = |best| constants.add(ty, quote!(#best.or(#own)));
                best = Some(best.map(pick).unwrap_or(own));
            }
            // A constant for each field makes each mistake an error of its own, at that field.
            for (index, &span) in spans.iter().enumerate() {
                let check = quote_spanned!(span=> __ubo::Verdict::check(#best, #index));
                constants
                    .items
                    .extend(quote!(#[allow(long_running_const_eval)] const _: () = #check;));
            }
        }
    }
    constants.items
}

fn left_to_driver(Target { entry, is_struct }: &Target, language: Language) -> Option<String> {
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
