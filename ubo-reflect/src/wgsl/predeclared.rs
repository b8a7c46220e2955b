//! WGSL's own types, literals, conversions and built-in functions.

use ubo_layout::{Basic, Scalar};

use super::errors::limits;
use crate::expr::{self, ExprCause, ExprValue, Number, NumberType};

/// A type that WGSL declares, or the name before a type's `<`.
#[derive(Clone, Copy)]
pub(super) enum Predeclared {
    Basic(Basic),
    /// A vector or a matrix of these columns and rows.
    Shape(u8, u8),
    Atomic,
    Array,
    BindingArray,
}

/// The 16-bit and 64-bit ones are naga's.
const SCALARS: [(&str, Scalar); 10] = [
    ("f32", Scalar::Float),
    ("u32", Scalar::Uint),
    ("i32", Scalar::Int),
    ("bool", Scalar::Bool),
    ("f16", Scalar::Float16),
    ("f64", Scalar::Double),
    ("u64", Scalar::Uint64),
    ("i64", Scalar::Int64),
    ("u16", Scalar::Uint16),
    ("i16", Scalar::Int16),
];

pub(super) fn type_named(name: &str) -> Option<Predeclared> {
    let (columns, rows, suffix) = match name.as_bytes() {
        [b'v', b'e', b'c', rows @ b'2'..=b'4', suffix @ ..] => (1, rows - b'0', suffix),
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', suffix @ ..] => {
            (columns - b'0', rows - b'0', suffix)
        }
        b"atomic" => return Some(Predeclared::Atomic),
        b"array" => return Some(Predeclared::Array),
        b"binding_array" => return Some(Predeclared::BindingArray),
        _ => {
            let (_, scalar) = SCALARS.iter().find(|(own, _)| *own == name)?;
            return Some(Predeclared::Basic(Basic::new(*scalar, 1, 1)));
        }
    };
    let scalar = match (suffix, columns) {
        (b"", _) => return Some(Predeclared::Shape(columns, rows)),
        (b"f", _) => Scalar::Float,
        (b"h", _) => Scalar::Float16,
        (b"i", 1) => Scalar::Int,
        (b"u", 1) => Scalar::Uint,
        _ => return None,
    };
    Some(Predeclared::Basic(Basic::new(scalar, columns, rows)))
}

pub(super) fn type_of_suffix(suffix: &str) -> Option<NumberType> {
    Some(NumberType::Of(match suffix {
        "i" => Scalar::Int,
        "u" => Scalar::Uint,
        "f" => Scalar::Float,
        "h" => Scalar::Float16,
        "li" => Scalar::Int64,
        "lu" => Scalar::Uint64,
        "lf" => Scalar::Double,
        _ => return None,
    }))
}

pub(super) fn literal(text: &str) -> Option<Number> {
    if let "true" | "false" = text {
        return Some((text == "true").into());
    }
    if text.len() > limits::WORD || !matches!(text.as_bytes(), [b'0'..=b'9' | b'.', ..]) {
        return None;
    }
    let hex = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    let has_f_as_digit = hex.is_some_and(|digits| !digits.contains(['p', 'P']));
    let is_suffix = |letter| "iuhl".contains(letter) || letter == 'f' && !has_f_as_digit;
    let digits = hex.unwrap_or(text).trim_end_matches(is_suffix);
    let number = match (u64::from_str_radix(digits, if hex.is_some() { 16 } else { 10 }), hex) {
        (Ok(whole), _) => Number::Integer(whole.into(), NumberType::AbstractInt),
        (_, None) => Number::Float(digits.parse().ok()?, NumberType::AbstractFloat),
        (_, Some(_)) => Number::Float(hex_float(digits)?, NumberType::AbstractFloat),
    };
    match &hex.unwrap_or(text)[digits.len()..] {
        "" => convert(number, number.ty()).ok(),
        suffix => convert(number, type_of_suffix(suffix)?).ok(),
    }
}

fn hex_float(digits: &str) -> Option<f64> {
    let (digits, exponent) = digits.split_once(['p', 'P']).unwrap_or((digits, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u64::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - 4 * fraction.len() as i32;
    Some(mantissa as f64 * 2_f64.powi(exponent))
}

pub(super) fn name_of(ty: NumberType) -> &'static str {
    let scalar = SCALARS.iter().find(|(_, scalar)| NumberType::Of(*scalar) == ty);
    scalar.map_or(if ty.is_float() { "a float" } else { "an integer" }, |(name, _)| name)
}

/// Rounds a float to its type. An `f16` has to be exact, since compilers keep more bits of one.
pub(super) fn rounded(number: Number) -> Result<Number, ExprCause> {
    let Number::Float(value, ty) = number else { return Ok(number) };
    let number = if ty == NumberType::FLOAT { number.single() } else { number };
    let is_half = || {
        value == 0.0
            || (0.0001..=65504.0).contains(&value.abs()) && value.to_bits().trailing_zeros() >= 42
    };
    let fits = number.real().is_finite() && (ty != NumberType::Of(Scalar::Float16) || is_half());
    fits.then_some(number).ok_or(ExprCause::OutOfRange(value, name_of(ty)))
}

/// What the constructor of `ty` makes of `number`. Only a concrete integer may wrap.
pub(super) fn cast(number: Number, ty: NumberType) -> Result<Number, ExprCause> {
    let cast = rounded(number.cast(ty))?;
    let may_wrap = matches!(number, Number::Integer(_, NumberType::Of(_)));
    let fits =
        may_wrap || ty.is_float() || ty == NumberType::BOOL || cast.whole() == number.whole();
    fits.then_some(cast).ok_or(ExprCause::OutOfRange(number.real(), name_of(ty)))
}

/// The conversion that needs no constructor, which only abstract numbers have.
pub(super) fn convert(number: Number, ty: NumberType) -> Result<Number, ExprCause> {
    match number.ty() {
        own if own == ty => cast(number, ty),
        NumberType::AbstractInt if ty != NumberType::BOOL => cast(number, ty),
        NumberType::AbstractFloat if ty.is_float() => cast(number, ty),
        own => {
            Err(ExprCause::Opaque(format!("{} stands for {}", name_of(own), name_of(ty)).into()))
        }
    }
}

/// Applies `function` to the components of a scalar or a vector. Other values stay as they are.
pub(super) fn each(
    value: ExprValue,
    function: impl Fn(Number) -> Result<Number, ExprCause>,
) -> Result<ExprValue, ExprCause> {
    match value {
        ExprValue::Number(number) => function(number).map(ExprValue::Number),
        ExprValue::Vector(_) => ExprValue::componentwise(&[value], &|number| function(number[0])),
        other => Ok(other),
    }
}

/// Converts all `values` to the one type that they can share.
pub(super) fn unify(values: &mut [ExprValue]) -> Result<(), ExprCause> {
    let Some(ty) = values.iter().filter_map(ExprValue::ty).reduce(NumberType::common) else {
        return Ok(());
    };
    for value in values {
        *value = each(value.clone(), |number| convert(number, ty))?;
    }
    Ok(())
}

pub(super) fn call(name: &str, mut arguments: Vec<ExprValue>) -> Result<ExprValue, ExprCause> {
    let unknown = || ExprCause::NotEvaluated(name.into());
    let alike = if name == "select" { arguments.len().min(2) } else { arguments.len() };
    unify(&mut arguments[..alike])?;
    match (name, &arguments[..]) {
        ("abs" | "sign" | "min" | "max" | "clamp" | "floor" | "ceil" | "trunc" | "fract", _)
        | ("pow" | "exp2" | "log2" | "sqrt", _) => expr::call(name, &arguments),
        ("round", [_]) => expr::call("roundEven", &arguments),
        ("select", [_, _, _]) => {
            ExprValue::componentwise(&arguments, &|all| Ok(all[usize::from(all[2].is_true())]))
        }
        ("all", [flags]) => {
            Ok(ExprValue::Number(flags.numbers()?.iter().all(|x| x.is_true()).into()))
        }
        ("any", [flags]) => {
            Ok(ExprValue::Number(flags.numbers()?.iter().any(|x| x.is_true()).into()))
        }
        ("dot", [a, b]) if !a.is_float() => {
            let (a, b) = (a.numbers()?, b.numbers()?);
            let sum = a.iter().zip(b).try_fold(Number::new(0, a[0].ty()), |sum, (x, y)| {
                sum.binary("+", x.binary("*", *y)?)
            });
            sum.map(ExprValue::Number).ok_or_else(unknown)
        }
        (_, [_]) => {
            ExprValue::componentwise(&arguments, &|all| of_bits(name, all[0]).ok_or_else(unknown))
        }
        _ => Err(unknown()),
    }
}

/// A result that compilers agree on only roughly, if it is too far from an integer for that to
/// change how it rounds.
pub(super) fn estimate(name: &str, arguments: &[ExprValue]) -> Option<Number> {
    let [ExprValue::Number(x)] = *arguments else { return None };
    let result = match name {
        "log2" => x.real().log2(),
        "sqrt" => x.real().sqrt(),
        _ => return None,
    };
    let ty = if x.ty().is_float() { x.ty() } else { NumberType::AbstractFloat };
    let is_clear = (result - result.round()).abs() > 1e-5 * (1.0 + result.abs());
    is_clear.then_some(Number::Float(result, ty))
}

/// Fails unless compilers agree on the float `x % y`. naga gives the exact remainder, and Tint
/// rounds each step of `x - y * trunc(x / y)`.
pub(super) fn check_remainder(x: Number, y: Number) -> Result<(), ExprCause> {
    let round = |value| rounded(Number::Float(value, x.ty())).map(Number::real);
    let (x, y) = (x.real(), y.real());
    match round(x - round(y * round(x / y)?.trunc())?)? == x % y {
        true => Ok(()),
        false => Err(ExprCause::Opaque("compilers round a float's `%` differently".into())),
    }
}

/// The functions that count or find the bits of a 32-bit integer.
fn of_bits(name: &str, number: Number) -> Option<Number> {
    let ty = if number.ty() == NumberType::UINT { NumberType::UINT } else { NumberType::INT };
    let value = convert(number, ty).ok()?.whole();
    let bits = value as u32;
    let result = match name {
        "countOneBits" => bits.count_ones(),
        "countLeadingZeros" => bits.leading_zeros(),
        "countTrailingZeros" => bits.trailing_zeros(),
        "reverseBits" => bits.reverse_bits(),
        "firstTrailingBit" if bits == 0 => u32::MAX,
        "firstTrailingBit" => bits.trailing_zeros(),
        "firstLeadingBit" => if value < 0 { !bits } else { bits }.checked_ilog2().unwrap_or(!0),
        _ => return None,
    };
    Some(Number::new(result.into(), ty))
}
