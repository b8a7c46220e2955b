//! Reads what it can from a field's type as it is written, before the compiler resolves it.
//!
//! A macro sees only tokens: it knows that `[[f32; 3]; COUNT]` has two array levels, but not what
//! an alias stands for. The answers here choose a field's marker and the wording of errors.
//! Whatever they miss, the traits of ubo-core decide later.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{DeriveInput, Expr, GenericArgument, GenericParam, Lit, LitInt, PathArguments, Type};

/// One array level of a type. A `&`, `Box`, `Rc` or `Arc` in front of it does not count.
pub enum WrittenLevel<'a> {
    /// An array whose length is a number.
    Literal(&'a LitInt),
    /// An array whose length is any other expression, such as `COUNT`.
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
pub fn levels(mut ty: &Type) -> (Vec<WrittenLevel<'_>>, &Type) {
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

/// The outermost array level of `ty`, if it has one, and that level's element.
fn outermost_level(ty: &Type) -> Option<(WrittenLevel<'_>, &Type)> {
    let pointee = match bare(ty) {
        Type::Reference(reference) => Some(&*reference.elem),
        other => argument_of(other, &["Box", "Rc", "Arc"]),
    };
    Some(match bare(pointee.unwrap_or(ty)) {
        Type::Array(array) => {
            (literal(&array.len).map_or(WrittenLevel::Computed, WrittenLevel::Literal), &array.elem)
        }
        Type::Slice(slice) => (WrittenLevel::Slice, &slice.elem),
        _ => (WrittenLevel::Slice, argument_of(bare(ty), &["Vec"])?),
    })
}

/// As [`levels`], for a field with `max`. Its outermost level is a list whatever the type is
/// called, as in `SmallVec<[T; 4]>`.
pub fn list_levels(ty: &Type) -> (Vec<WrittenLevel<'_>>, &Type) {
    let Some(element) = element(ty).or_else(|| element_of_list(bare(ty))) else {
        return levels(ty);
    };
    let own = levels(ty).0.into_iter().next().unwrap_or(WrittenLevel::Slice);
    let (mut levels, inner) = levels(element);
    levels.insert(0, own);
    (levels, inner)
}

/// The element type of a list from `std` or a well-known crate, or of any type whose first argument
/// is a slice, such as `Cow<[T]>`.
fn element_of_list(ty: &Type) -> Option<&Type> {
    const LISTS: [&str; 6] = ["Vec", "SmallVec", "ArrayVec", "TinyVec", "ThinVec", "EcoVec"];
    /// With one argument, these take an array that is their storage, as in `SmallVec<[T; 4]>`.
    const WITH_STORAGE: [&str; 3] = ["SmallVec", "ArrayVec", "TinyVec"];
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

    let has_storage =
        arguments.args.len() == 1 && WITH_STORAGE.iter().any(|name| last.ident == name);
    match first {
        Type::Slice(slice) => Some(&slice.elem),
        Type::Array(storage) if has_storage => Some(&storage.elem),
        _ => Some(first).filter(|_| !has_storage && LISTS.iter().any(|name| last.ident == name)),
    }
}

/// How many outer levels must be arrays in the shader. A length that is no literal never makes a
/// vector or a matrix, so its level is an array, and so is each level around it.
pub fn array_levels(levels: &[WrittenLevel]) -> usize {
    levels
        .iter()
        .rposition(|level| matches!(level, WrittenLevel::Computed))
        .map_or(0, |level| level + 1)
}

pub fn is_phantom(ty: &Type) -> bool {
    last_name(bare(ty)).is_some_and(|name| name == "PhantomData")
}

/// Whether a type could be a run-time array, as far as its spelling shows.
#[derive(PartialEq)]
pub enum Outermost {
    /// It is a `Vec` or a slice.
    Slice,
    /// It is a name or a macro call that only the compiler can resolve, and may be an alias of a
    /// `Vec`.
    Named,
    /// It is surely neither.
    Other,
}

pub fn outermost(ty: &Type) -> Outermost {
    const BUILT_IN: &str = "bool char f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize String";
    match levels(ty) {
        (levels, _) if matches!(levels.first(), Some(WrittenLevel::Slice)) => Outermost::Slice,
        (levels, _) if !levels.is_empty() => Outermost::Other,
        (_, Type::Path(path)) if BUILT_IN.split(' ').any(|name| path.path.is_ident(name)) => {
            Outermost::Other
        }
        (_, Type::Path(_) | Type::Macro(_)) => Outermost::Named,
        _ => Outermost::Other,
    }
}

/// The number that `length` is, if it is written as one.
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

/// The `T` of `Name<T>`, if `Name` is one of `names`.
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

/// Whether `syntax` names `Self` or a parameter of the struct `owner`, so that it has no meaning in
/// an item outside that struct.
pub fn is_generic_in(syntax: &impl ToTokens, owner: &DeriveInput) -> bool {
    let own = Ident::new("Self", Span::call_site());
    let parameters = owner.generics.params.iter().map(|parameter| match parameter {
        GenericParam::Lifetime(parameter) => &parameter.lifetime.ident,
        GenericParam::Type(parameter) => &parameter.ident,
        GenericParam::Const(parameter) => &parameter.ident,
    });
    mentions(syntax, &parameters.chain([&own]).collect::<Vec<_>>())
}

/// Whether the value of `with` is written as a closure.
pub fn is_closure(function: &TokenStream) -> bool {
    match function.clone().into_iter().next() {
        Some(TokenTree::Punct(bar)) => bar.as_char() == '|',
        Some(TokenTree::Ident(keyword)) => keyword == "move",
        Some(TokenTree::Group(group)) => is_closure(&group.stream()),
        Some(TokenTree::Literal(_)) | None => false,
    }
}
