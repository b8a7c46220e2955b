//! The built-in functions, by their names in GLSL. Only those are here whose results every compiler
//! agrees on.

use super::cause::ExprCause;
use super::number::{Number, NumberType};
use super::value::ExprValue;

/// The constructor `name` of a scalar or a vector, which has `len` components of `ty`.
pub(crate) fn vector(
    name: &str,
    ty: NumberType,
    len: u8,
    arguments: &[ExprValue],
) -> Result<ExprValue, ExprCause> {
    let mut numbers = Vec::new();
    for argument in arguments {
        numbers.extend(argument.numbers()?.iter().map(|number| number.cast(ty)));
    }
    if let [all] = numbers[..] {
        numbers.resize(len.into(), all);
    }
    numbers
        .get(..len.into())
        .map(ExprValue::of)
        .ok_or_else(|| ExprCause::TooFewComponents(name.into()))
}

pub(crate) fn call(name: &str, arguments: &[ExprValue]) -> Result<ExprValue, ExprCause> {
    ExprValue::componentwise(arguments, &|numbers| {
        let result =
            numbers.iter().map(|number| number.ty()).reduce(NumberType::common).and_then(|ty| {
                let numbers: Vec<Number> = numbers.iter().map(|number| number.cast(ty)).collect();
                let exact = (!ty.is_float()).then(|| of_integers(name, &numbers, ty));
                exact.flatten().or_else(|| of_floats(name, &numbers, ty))
            });
        result.ok_or_else(|| ExprCause::NotEvaluated(name.into()))
    })
}

fn of_integers(name: &str, numbers: &[Number], ty: NumberType) -> Option<Number> {
    let values: Vec<i128> = numbers.iter().map(|number| number.whole()).collect();
    let bits = values[0] & ((1 << ty.bits()) - 1);
    let (value, ty) = match (name, &values[..]) {
        ("abs", &[x]) => (x.abs(), ty),
        ("sign", &[x]) => (x.signum(), ty),
        ("min", &[x, y]) => (x.min(y), ty),
        ("max", &[x, y]) => (x.max(y), ty),
        ("clamp", &[x, low, high]) => (x.max(low).min(high), ty),
        ("bitCount", [_]) => (bits.count_ones().into(), NumberType::INT),
        ("findLSB", [_]) if bits != 0 => (bits.trailing_zeros().into(), NumberType::INT),
        ("findMSB", &[x]) => (x.checked_ilog2()?.into(), NumberType::INT),
        _ => return None,
    };
    Some(Number::new(value, ty))
}

fn of_floats(name: &str, numbers: &[Number], ty: NumberType) -> Option<Number> {
    let values: Vec<f64> = numbers.iter().map(|number| number.real()).collect();
    let power = |base: f64, exponent: f64| {
        (exponent.fract() == 0.0 && (0.0..64.0).contains(&exponent))
            .then(|| (0..exponent as u32).fold(1.0, |all, _| all * base))
    };
    let value = match (name, &values[..]) {
        ("abs", &[x]) => x.abs(),
        ("sign", &[x]) => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        ("min", &[x, y]) => x.min(y),
        ("max", &[x, y]) => x.max(y),
        ("clamp", &[x, low, high]) => x.max(low).min(high),
        ("floor", &[x]) => x.floor(),
        ("ceil", &[x]) => x.ceil(),
        ("trunc", &[x]) => x.trunc(),
        ("fract", &[x]) => x - x.floor(),
        ("roundEven", &[x]) => x.round_ties_even(),
        // Drivers may round a half either way.
        ("round", &[x]) if x - x.floor() != 0.5 => x.round(),
        ("mod", &[x, y]) if y != 0.0 => x - y * (x / y).floor(),
        ("pow", &[x, y]) => power(x, y)?,
        ("exp2", &[x]) => power(2.0, x)?,
        ("log2", &[x]) => {
            (x as u64).checked_ilog2().filter(|log| (1_u64 << log) as f64 == x)?.into()
        }
        ("sqrt", &[x]) => Some((x as u64).isqrt() as f64).filter(|root| root * root == x)?,
        _ => return None,
    };
    let least =
        if ty == NumberType::AbstractInt { NumberType::AbstractFloat } else { NumberType::FLOAT };
    Some(Number::Float(value, if ty.is_float() { ty } else { least }))
}
