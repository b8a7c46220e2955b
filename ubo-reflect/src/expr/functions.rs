//! Evaluates the constructors of scalars and vectors, and the built-in functions. A function's name
//! in GLSL and its arguments' values go in, and its value comes out.
//!
//! A wrong array length would be worse than none, so a function is evaluated only where every
//! compiler agrees on the result. `sqrt(16.0)` is 4, but `sqrt(2.0)` and `sin(x)` give
//! [`ExprCause::NotEvaluated`].

use super::cause::ExprCause;
use super::number::{Number, NumberType};
use super::value::ExprValue;

/// `pow` and `exp2` are evaluated only for whole exponents from 0 up to, but not including, this.
const EXPONENT_LIMIT: f64 = 64.0;

/// Evaluates the constructor `name` of a scalar or a vector, which has `len` components of type
/// `ty`. A single scalar fills all the components, and surplus components are dropped.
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
    if let [only] = numbers[..] {
        numbers.resize(len.into(), only);
    }
    numbers
        .get(..len.into())
        .map(ExprValue::of)
        .ok_or_else(|| ExprCause::TooFewComponents(name.into()))
}

/// Evaluates the built-in function `name`, one component at a time.
pub(crate) fn call(name: &str, arguments: &[ExprValue]) -> Result<ExprValue, ExprCause> {
    ExprValue::componentwise(arguments, &|numbers| {
        let common_type = numbers.iter().map(|number| number.ty()).reduce(NumberType::common);
        let result = common_type.and_then(|ty| {
            let numbers: Vec<Number> = numbers.iter().map(|number| number.cast(ty)).collect();
            // Integers convert to floats for a function that takes only floats, such as `sqrt`.
            let exact = (!ty.is_float()).then(|| of_integers(name, &numbers, ty));
            exact.flatten().or_else(|| of_floats(name, &numbers, ty))
        });
        result.ok_or_else(|| ExprCause::NotEvaluated(name.into()))
    })
}

/// The function `name` of `numbers`, which are integers of type `ty`. `None` if it is not evaluated
/// for such arguments.
fn of_integers(name: &str, numbers: &[Number], ty: NumberType) -> Option<Number> {
    let values: Vec<i128> = numbers.iter().map(|number| number.whole()).collect();
    // The bits of the first argument in the width of its type, without the sign's extension.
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

/// The function `name` of `numbers`, which have the type `ty`, in floating point. `None` if it is
/// not evaluated for such arguments.
fn of_floats(name: &str, numbers: &[Number], ty: NumberType) -> Option<Number> {
    let values: Vec<f64> = numbers.iter().map(|number| number.real()).collect();
    let power = |base: f64, exponent: f64| {
        (exponent.fract() == 0.0 && (0.0..EXPONENT_LIMIT).contains(&exponent))
            .then(|| (0..exponent as u32).fold(1.0, |product, _| product * base))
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
        // These two are evaluated only where the result is a whole number.
        ("log2", &[x]) => {
            (x as u64).checked_ilog2().filter(|log| (1_u64 << log) as f64 == x)?.into()
        }
        ("sqrt", &[x]) => Some((x as u64).isqrt() as f64).filter(|root| root * root == x)?,
        _ => return None,
    };

    // If the arguments are integers, the result has the float type that they convert to.
    let converted =
        if ty == NumberType::AbstractInt { NumberType::AbstractFloat } else { NumberType::FLOAT };
    Some(Number::Float(value, if ty.is_float() { ty } else { converted }))
}
