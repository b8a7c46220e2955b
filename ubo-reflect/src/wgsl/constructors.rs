//! Builds the constant values of named types: the results of constructors such as `vec2u(4, 8)`,
//! `array(1, 2)` and `Size(16, 9)`, and the conversion in `const N: u32 = 4;`.
//!
//! The arguments come in already evaluated. Matrices are not evaluated, so a length that needs one
//! is an error.

use ubo_layout::{Basic, Scalar, shown};

use super::predeclared::{self as builtin, Predeclared};
use super::tokens::placeholder;
use crate::expr::{self, ExprCause, ExprValue, Number, NumberType};
use crate::tree::Declared;

/// Applies the suffix of a placeholder to its `value`, so that `#{N}u` is a `u32`. `name` is the
/// whole token. For any other token the value stays as it is.
pub(super) fn with_suffix(value: ExprValue, name: &str) -> Result<ExprValue, ExprCause> {
    let Some((_, suffix, _)) = placeholder(name).filter(|it| !it.1.is_empty()) else {
        return Ok(value);
    };
    let ty =
        builtin::type_of_suffix(suffix).ok_or_else(|| ExprCause::Undefined(shown(name).into()))?;
    builtin::each(value, |number| builtin::convert(number, ty))
}

/// Converts `value` implicitly, for a constant, element or member whose type is `ty`.
pub(super) fn converted(value: ExprValue, ty: &Declared) -> Result<ExprValue, ExprCause> {
    let Some(Basic { scalar, .. }) = ty.innermost().as_basic() else { return Ok(value) };
    Ok(builtin::each(value, |number| builtin::convert(number, NumberType::Of(scalar)))?
        .cast(NumberType::Of(scalar)))
}

/// Calls the constructor or the built-in function `name`. `ty` is the complete type, if the call
/// spells one out. Without it, a constructor infers its scalar from the arguments.
pub(super) fn construct(
    name: &str,
    ty: Option<&Declared>,
    mut arguments: Vec<ExprValue>,
) -> Result<ExprValue, ExprCause> {
    let count = arguments.len();
    let (rows, scalar) = match (ty, builtin::type_named(name)) {
        (Some(Declared::Basic(Basic { scalar, columns: 1, rows }, _)), _) => (*rows, Some(*scalar)),
        (None, Some(Predeclared::Shape(1, rows))) => (rows, None),
        (Some(Declared::Array(element, len)), _) if *len == Some(count) => {
            let each = arguments.into_iter().map(|value| converted(value, element));
            return ExprValue::composite(each.collect::<Result<_, _>>()?, []);
        }
        (None, Some(Predeclared::Array)) => {
            builtin::unify(&mut arguments)?;
            return ExprValue::composite(arguments, []);
        }
        (Some(Declared::Struct(record)), _) if record.members.len() == count => {
            let each = arguments
                .into_iter()
                .zip(&record.members)
                .map(|(value, it)| converted(value, &it.ty));
            let names = record.members.iter().map(|member| member.name.clone());
            return ExprValue::composite(each.collect::<Result<_, _>>()?, names);
        }
        (None, None) => return builtin::call(name, arguments),
        _ => return Err(ExprCause::NotEvaluated(shown(name).into())),
    };

    // What is left makes a scalar or a vector. A `bitcast` is evaluated only between 32-bit
    // integers, where it does the same as a constructor.
    let is_32_bit_integer =
        |ty| matches!(ty, Some(NumberType::INT | NumberType::UINT | NumberType::AbstractInt));
    let is_between_integers = matches!(scalar, Some(Scalar::Int | Scalar::Uint))
        && count == 1
        && is_32_bit_integer(arguments[0].ty());
    if name == "bitcast" && !is_between_integers {
        return Err(ExprCause::NotEvaluated(name.into()));
    }

    // A constructor with no arguments gives zeros.
    if count == 0 {
        arguments.push(ExprValue::Number(Number::new(0, NumberType::AbstractInt)));
    }
    let inferred = arguments.iter().filter_map(ExprValue::ty).reduce(NumberType::common);
    let ty = scalar.map(NumberType::Of).or(inferred).ok_or(ExprCause::NoNumber)?;
    let cast =
        arguments.into_iter().map(|value| builtin::each(value, |number| builtin::cast(number, ty)));
    expr::vector(name, ty, rows, &cast.collect::<Result<Vec<_>, _>>()?)
}
