//! What a field's type says as it is written, before the compiler resolves it.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{DeriveInput, Expr, GenericArgument, GenericParam, Lit, LitInt, PathArguments, Type};

/// One array level of a type. A pointer in front of it does not count.
pub enum Level<'a> {
    Literal(&'a LitInt),
    /// A length such as `COUNT`.
    Computed,
    /// A `Vec` or a slice.
    Slice,
}

/// `ty`, without the parentheses and the invisible groups of `macro_rules!`.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

/// The levels of `ty`, outermost first, and the type under them.
pub fn levels(mut ty: &Type) -> (Vec<Level<'_>>, &Type) {
    let mut levels = Vec::new();
    while let Some((level, element)) = outermost_level(ty) {
        levels.push(level);
        ty = element;
    }
    (levels, bare(ty))
}

/// The element of an array, a slice or a `Vec`.
pub fn element(ty: &Type) -> Option<&Type> {
    outermost_level(ty).map(|(_, element)| element)
}

fn outermost_level(ty: &Type) -> Option<(Level<'_>, &Type)> {
    let pointee = match bare(ty) {
        Type::Reference(reference) => Some(&*reference.elem),
        other => argument_of(other, &["Box", "Rc", "Arc"]),
    };
    Some(match bare(pointee.unwrap_or(ty)) {
        Type::Array(array) => {
            (literal(&array.len).map_or(Level::Computed, Level::Literal), &array.elem)
        }
        Type::Slice(slice) => (Level::Slice, &slice.elem),
        _ => (Level::Slice, argument_of(bare(ty), &["Vec"])?),
    })
}

/// The same for a field with `max`, whose outermost level is a list under any name.
pub fn list_levels(ty: &Type) -> (Vec<Level<'_>>, &Type) {
    let Some(element) = element(ty).or_else(|| element_of_list(bare(ty))) else {
        return levels(ty);
    };
    let own = levels(ty).0.into_iter().next().unwrap_or(Level::Slice);
    let (mut levels, inner) = levels(element);
    levels.insert(0, own);
    (levels, inner)
}

/// The element of a list from `std` or a well-known crate, or of any that names a slice.
fn element_of_list(ty: &Type) -> Option<&Type> {
    const LISTS: [&str; 6] = ["Vec", "SmallVec", "ArrayVec", "TinyVec", "ThinVec", "EcoVec"];
    if let Type::Reference(reference) = ty {
        return element_of_list(bare(&reference.elem));
    }
    let Type::Path(path) = ty else { return None };
    let last = path.path.segments.last()?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    let first = arguments.args.iter().find_map(|argument| match argument {
        GenericArgument::Type(first) => Some(bare(first)),
        _ => None,
    })?;
    // As in `SmallVec<[T; 4]>`, where the array is the storage.
    let has_storage =
        arguments.args.len() == 1 && LISTS[1..4].iter().any(|name| last.ident == name);
    match first {
        Type::Slice(slice) => Some(&slice.elem),
        Type::Array(storage) if has_storage => Some(&storage.elem),
        _ => Some(first).filter(|_| !has_storage && LISTS.iter().any(|name| last.ident == name)),
    }
}

/// How many outer levels are arrays, since a length that is no literal makes one.
pub fn array_levels(levels: &[Level]) -> usize {
    levels.iter().rposition(|level| matches!(level, Level::Computed)).map_or(0, |level| level + 1)
}

pub fn is_phantom(ty: &Type) -> bool {
    last_name(bare(ty)).is_some_and(|name| name == "PhantomData")
}

#[derive(PartialEq)]
pub enum Outermost {
    Slice,
    /// A name that only the compiler can resolve.
    Named,
    Other,
}

pub fn outermost(ty: &Type) -> Outermost {
    const BUILT_IN: &str = "bool char f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize String";
    match levels(ty) {
        (levels, _) if matches!(levels.first(), Some(Level::Slice)) => Outermost::Slice,
        (levels, _) if !levels.is_empty() => Outermost::Other,
        (_, Type::Path(path)) if BUILT_IN.split(' ').any(|name| path.path.is_ident(name)) => {
            Outermost::Other
        }
        (_, Type::Path(_) | Type::Macro(_)) => Outermost::Named,
        _ => Outermost::Other,
    }
}

pub fn literal(length: &Expr) -> Option<&LitInt> {
    match length {
        Expr::Group(group) => literal(&group.expr),
        Expr::Lit(syn::ExprLit { lit: Lit::Int(int), .. }) => Some(int),
        _ => None,
    }
}

/// The last name in a path, as `Vec` in `std::vec::Vec<T>`.
pub fn last_name(ty: &Type) -> Option<&Ident> {
    let Type::Path(path) = ty else { return None };
    Some(&path.path.segments.last()?.ident)
}

/// The `T` of `Name<T>`, for one of these names.
fn argument_of<'a>(ty: &'a Type, names: &[&str]) -> Option<&'a Type> {
    let Type::Path(path) = ty else { return None };
    let last = path.path.segments.last()?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(element)
            if arguments.args.len() == 1 && names.iter().any(|name| last.ident == name) =>
        {
            Some(element)
        }
        _ => None,
    }
}

/// Whether `syntax` holds one of `names`.
pub fn mentions(syntax: &impl ToTokens, names: &[&Ident]) -> bool {
    fn search(tokens: TokenStream, names: &[&Ident]) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Ident(ident) => names.contains(&&ident),
            TokenTree::Group(group) => search(group.stream(), names),
            _ => false,
        })
    }
    !names.is_empty() && search(syntax.to_token_stream(), names)
}

/// Whether `syntax` has a meaning only inside the struct `owner`, so that no item can name it.
pub fn is_generic_in(syntax: &impl ToTokens, owner: &DeriveInput) -> bool {
    let own = Ident::new("Self", Span::call_site());
    let parameters = owner.generics.params.iter().map(|parameter| match parameter {
        GenericParam::Lifetime(parameter) => &parameter.lifetime.ident,
        GenericParam::Type(parameter) => &parameter.ident,
        GenericParam::Const(parameter) => &parameter.ident,
    });
    mentions(syntax, &parameters.chain([&own]).collect::<Vec<_>>())
}

pub fn is_closure(function: &TokenStream) -> bool {
    match function.clone().into_iter().next() {
        Some(TokenTree::Punct(bar)) => bar.as_char() == '|',
        Some(TokenTree::Ident(keyword)) => keyword == "move",
        Some(TokenTree::Group(group)) => is_closure(&group.stream()),
        Some(TokenTree::Literal(_)) | None => false,
    }
}
