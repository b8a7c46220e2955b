//! Values of declared types: constructors, and the conversions that a declaration implies.

use ubo_layout::{Basic, Scalar, shown};

use super::predeclared::{self as builtin, Predeclared};
use super::tokens::placeholder;
use crate::expr::{self, Cause, Number, Type, Value};
use crate::tree::Declared;

/// The value of `#{N}u`, whose suffix is part of the token `name`.
pub(super) fn with_suffix(value: Value, name: &str) -> Result<Value, Cause> {
    let Some((_, suffix, _)) = placeholder(name).filter(|it| !it.1.is_empty()) else {
        return Ok(value);
    };
    let ty = builtin::type_of_suffix(suffix).ok_or_else(|| Cause::Undefined(shown(name).into()))?;
    builtin::each(value, |number| builtin::convert(number, ty))
}

/// `value` where a `ty` is declared.
pub(super) fn converted(value: Value, ty: &Declared) -> Result<Value, Cause> {
    let Some(Basic { scalar, .. }) = ty.innermost().as_basic() else { return Ok(value) };
    Ok(builtin::each(value, |number| builtin::convert(number, Type::Of(scalar)))?
        .cast(Type::Of(scalar)))
}

/// Calls the function or the constructor `name`. With no `ty`, a constructor infers it.
pub(super) fn construct(
    name: &str,
    ty: Option<&Declared>,
    mut arguments: Vec<Value>,
) -> Result<Value, Cause> {
    let count = arguments.len();
    let (rows, scalar) = match (ty, builtin::type_named(name)) {
        (Some(Declared::Basic(Basic { scalar, columns: 1, rows }, _)), _) => (*rows, Some(*scalar)),
        (None, Some(Predeclared::Shape(1, rows))) => (rows, None),
        (Some(Declared::Array(element, len)), _) if *len == Some(count) => {
            let each = arguments.into_iter().map(|value| converted(value, element));
            return Value::composite(each.collect::<Result<_, _>>()?, []);
        }
        (None, Some(Predeclared::Array)) => {
            builtin::unify(&mut arguments)?;
            return Value::composite(arguments, []);
        }
        (Some(Declared::Struct(record)), _) if record.members.len() == count => {
            let each = arguments
                .into_iter()
                .zip(&record.members)
                .map(|(value, it)| converted(value, &it.ty));
            let names = record.members.iter().map(|member| member.name.clone());
            return Value::composite(each.collect::<Result<_, _>>()?, names);
        }
        (None, None) => return builtin::call(name, arguments),
        _ => return Err(Cause::NotEvaluated(shown(name).into())),
    };
    let is_word = |ty| matches!(ty, Some(Type::INT | Type::UINT | Type::AbstractInt));
    let is_of_words = matches!(scalar, Some(Scalar::Int | Scalar::Uint))
        && count == 1
        && is_word(arguments[0].ty());
    if name == "bitcast" && !is_of_words {
        return Err(Cause::NotEvaluated(name.into()));
    }
    if count == 0 {
        arguments.push(Value::Number(Number::new(0, Type::AbstractInt)));
    }
    let inferred = arguments.iter().filter_map(Value::ty).reduce(Type::common);
    let ty = scalar.map(Type::Of).or(inferred).ok_or(Cause::NoNumber)?;
    let each =
        arguments.into_iter().map(|value| builtin::each(value, |number| builtin::cast(number, ty)));
    expr::vector(name, ty, rows, &each.collect::<Result<Vec<_>, _>>()?)
}
