//! Values of declared types: constructors, and the conversions that a declaration implies.

use ubo_layout::{Basic, Scalar, shown};

use super::predeclared::{self as builtin, Predeclared};
use super::tokens::placeholder;
use crate::expr::{self, ExprCause, ExprValue, Number, NumberType};
use crate::tree::Declared;

/// The value of `#{N}u`, whose suffix is part of the token `name`.
pub(super) fn with_suffix(value: ExprValue, name: &str) -> Result<ExprValue, ExprCause> {
    let Some((_, suffix, _)) = placeholder(name).filter(|it| !it.1.is_empty()) else {
        return Ok(value);
    };
    let ty =
        builtin::type_of_suffix(suffix).ok_or_else(|| ExprCause::Undefined(shown(name).into()))?;
    builtin::each(value, |number| builtin::convert(number, ty))
}

/// `value` where a `ty` is declared.
pub(super) fn converted(value: ExprValue, ty: &Declared) -> Result<ExprValue, ExprCause> {
    let Some(Basic { scalar, .. }) = ty.innermost().as_basic() else { return Ok(value) };
    Ok(builtin::each(value, |number| builtin::convert(number, NumberType::Of(scalar)))?
        .cast(NumberType::Of(scalar)))
}

/// Calls the function or the constructor `name`. With no `ty`, a constructor infers it.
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
    let is_word =
        |ty| matches!(ty, Some(NumberType::INT | NumberType::UINT | NumberType::AbstractInt));
    let is_of_words = matches!(scalar, Some(Scalar::Int | Scalar::Uint))
        && count == 1
        && is_word(arguments[0].ty());
    if name == "bitcast" && !is_of_words {
        return Err(ExprCause::NotEvaluated(name.into()));
    }
    if count == 0 {
        arguments.push(ExprValue::Number(Number::new(0, NumberType::AbstractInt)));
    }
    let inferred = arguments.iter().filter_map(ExprValue::ty).reduce(NumberType::common);
    let ty = scalar.map(NumberType::Of).or(inferred).ok_or(ExprCause::NoNumber)?;
    let each =
        arguments.into_iter().map(|value| builtin::each(value, |number| builtin::cast(number, ty)));
    expr::vector(name, ty, rows, &each.collect::<Result<Vec<_>, _>>()?)
}
