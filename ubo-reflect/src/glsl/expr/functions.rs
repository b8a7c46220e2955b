//! The constructors and built-in functions of constant expressions. Only those are here whose
//! results every driver agrees on.

use super::{Number, Value};
use crate::glsl::Result;
use crate::prelude::*;
use crate::{Base, Language, Scalar};

/// `base(arguments)`.
pub(crate) fn construct(base: &Base, arguments: Vec<Value>) -> Result<Value> {
    let (scalar, len) = match *base {
        Base::Basic { scalar, columns: 1, rows } => (scalar, usize::from(rows)),
        Base::Struct(ref declared) if declared.members.len() == arguments.len() => {
            let fields = declared
                .members
                .iter()
                .zip(arguments)
                .map(|(member, value)| convert(&member.base, value));
            return Value::composite(
                fields.collect(),
                declared.members.iter().map(|member| member.name.clone()),
            );
        }
        _ => {
            return Err(format!("ubo does not evaluate this `{}(...)`", base.name(Language::Glsl)));
        }
    };
    let mut numbers = Vec::new();
    for argument in &arguments {
        numbers.extend(argument.numbers()?.iter().map(|number| number.cast(scalar)));
    }
    match numbers[..] {
        [all] => Ok(Value::of(&vec![all; len])),
        _ => numbers
            .get(..len)
            .map(Value::of)
            .ok_or_else(|| format!("`{}(...)` has too few components", base.name(Language::Glsl))),
    }
}

/// `value`, as the type that it is assigned to. Only scalars and vectors convert.
pub(crate) fn convert(base: &Base, value: Value) -> Value {
    match (base, value.numbers()) {
        (&Base::Basic { scalar, .. }, Ok(numbers)) => {
            Value::of(&numbers.iter().map(|number| number.cast(scalar)).collect::<Vec<_>>())
        }
        _ => value,
    }
}

pub(crate) fn call(name: &str, arguments: &[Value]) -> Result<Value> {
    Value::componentwise(arguments, &|numbers| {
        let unknown = || format!("`{name}(...)` is no macro call, and ubo does not evaluate it");
        of_scalars(name, numbers).ok_or_else(unknown)
    })
}

/// `core` has no `floor`.
fn floor(x: f64) -> f64 {
    let whole = x as i64 as f64;
    if whole > x { whole - 1.0 } else { whole }
}

fn of_scalars(name: &str, numbers: &[Number]) -> Option<Number> {
    let common = Number::common(numbers);
    let values: Vec<f64> = numbers.iter().map(|number| number.cast(common).real()).collect();
    let power = |base: f64, exponent: f64| {
        (floor(exponent) == exponent && (0.0..64.0).contains(&exponent))
            .then(|| (0..exponent as u32).fold(1.0, |all, _| all * base))
    };
    let bits = || numbers[0].cast(Scalar::Uint).real() as u32;
    let (value, ty) = match (name, &values[..]) {
        ("abs", &[x]) => (x.abs(), common),
        ("sign", &[x]) => (f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)), common),
        ("min", &[x, y]) => (x.min(y), common),
        ("max", &[x, y]) => (x.max(y), common),
        ("clamp", &[x, low, high]) => (x.max(low).min(high), common),
        ("floor", &[x]) => (floor(x), Scalar::Float),
        ("ceil", &[x]) => (-floor(-x), Scalar::Float),
        ("trunc", &[x]) => (x as i64 as f64, Scalar::Float),
        ("fract", &[x]) => (x - floor(x), Scalar::Float),
        // Drivers may round a half either way.
        ("round" | "roundEven", &[x]) if x - floor(x) != 0.5 => (floor(x + 0.5), Scalar::Float),
        ("mod", &[x, y]) if y != 0.0 => (x - y * floor(x / y), Scalar::Float),
        ("pow", &[x, y]) => (power(x, y)?, Scalar::Float),
        ("exp2", &[x]) => (power(2.0, x)?, Scalar::Float),
        ("log2", &[x]) => (
            f64::from((x as u64).checked_ilog2().filter(|&log| (1_u64 << log) as f64 == x)?),
            Scalar::Float,
        ),
        ("sqrt", &[x]) => {
            (Some((x as u64).isqrt() as f64).filter(|root| root * root == x)?, Scalar::Float)
        }
        ("bitCount", [_]) => (bits().count_ones().into(), Scalar::Int),
        ("findLSB", &[x]) if x != 0.0 => (bits().trailing_zeros().into(), Scalar::Int),
        ("findMSB", &[x]) if x >= 1.0 => (bits().checked_ilog2()?.into(), Scalar::Int),
        _ => return None,
    };
    Some(Number::Float(value).cast(ty))
}
