//! What a field's type says as it is written, before the compiler resolves it.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Expr, GenericArgument, Lit, LitInt, PathArguments, Type};

/// One array or `Vec` level of a type.
pub enum Level<'a> {
    Literal(&'a LitInt),
    /// A length such as `COUNT`.
    Computed,
    Vec,
}

/// The levels of `ty`, outermost first, and the type under them.
pub fn levels(mut ty: &Type) -> (Vec<Level<'_>>, &Type) {
    let mut levels = Vec::new();
    loop {
        ty = match ty {
            Type::Group(group) => &group.elem,
            Type::Paren(paren) => &paren.elem,
            Type::Array(array) => {
                levels.push(literal(&array.len).map_or(Level::Computed, Level::Literal));
                &array.elem
            }
            _ => match vec_element(ty) {
                Some(element) => {
                    levels.push(Level::Vec);
                    element
                }
                None => return (levels, ty),
            },
        };
    }
}

#[derive(PartialEq)]
pub enum Outermost {
    Vec,
    /// A name that only the compiler can resolve.
    Named,
    Other,
}

pub fn outermost(ty: &Type) -> Outermost {
    const BUILT_IN: &str = "bool char f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize String";
    match levels(ty) {
        (levels, _) if matches!(levels.first(), Some(Level::Vec)) => Outermost::Vec,
        (levels, _) if !levels.is_empty() => Outermost::Other,
        (_, Type::Path(path)) if BUILT_IN.split(' ').any(|name| path.path.is_ident(name)) => {
            Outermost::Other
        }
        (_, Type::Path(_) | Type::Macro(_)) => Outermost::Named,
        _ => Outermost::Other,
    }
}

fn literal(length: &Expr) -> Option<&LitInt> {
    match length {
        Expr::Group(group) => literal(&group.expr),
        Expr::Lit(syn::ExprLit { lit: Lit::Int(int), .. }) => Some(int),
        _ => None,
    }
}

fn vec_element(ty: &Type) -> Option<&Type> {
    let Type::Path(path) = ty else { return None };
    let last = path.path.segments.last()?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(element) if arguments.args.len() == 1 && last.ident == "Vec" => {
            Some(element)
        }
        _ => None,
    }
}

/// Whether `ty` names one of the type or const `parameters`.
pub fn mentions(ty: &Type, parameters: &[&Ident]) -> bool {
    fn search(tokens: TokenStream, parameters: &[&Ident]) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Ident(ident) => parameters.contains(&&ident),
            TokenTree::Group(group) => search(group.stream(), parameters),
            _ => false,
        })
    }
    !parameters.is_empty() && search(ty.to_token_stream(), parameters)
}
