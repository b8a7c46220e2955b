//! WGSL's own names: its types, address spaces and built-in functions, and the rules for its
//! literals and conversions.
//!
//! A literal with no suffix is *abstract*, and converts to whatever type it meets. One with a
//! suffix is *concrete*, and converts only through a constructor. So `2 * 4u` is `8u`, but
//! `2i * 4u` is an error.
//!
//! An array's length must be the same for every compiler. So a result that compilers may round
//! differently, such as an inexact `f16`, is an error here too.

use ubo_layout::{Basic, BlockKind, Scalar};

use super::errors::limits;
use crate::expr::{self, ExprCause, ExprValue, Number, NumberType};

/// A type that WGSL declares, or the name before a type's `<`.
#[derive(Clone, Copy)]
pub(super) enum Predeclared {
    /// A complete scalar, vector or matrix type, such as `f32` or `vec3f`.
    Basic(Basic),
    /// A name such as `vec3` or `mat2x4`, which still lacks its scalar. It has these columns and
    /// rows, and a vector has one column.
    Shape(u8, u8),
    Atomic,
    Array,
    BindingArray,
}

/// The scalar types by name. The 16-bit integers and the 64-bit types are naga's extensions.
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

/// The predeclared type called `name`, if it is one that a block could hold or a constant could
/// have.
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

/// The kind of block that a `var<address_space>` declares, if it declares one. `push_constant` is
/// the older name of `immediate`.
pub(super) fn block_kind(address_space: &str) -> Option<BlockKind> {
    Some(match address_space {
        "uniform" => BlockKind::Uniform,
        "storage" => BlockKind::Storage,
        "immediate" | "push_constant" => BlockKind::PushConstant,
        _ => return None,
    })
}

/// The type that a literal's suffix gives it. Those with an `l` are naga's.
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

/// The value of a literal such as `true`, `4u`, `1.5e3` or `0x1p4f`. `None` if `text` is no
/// literal, or does not fit its type.
pub(super) fn literal(text: &str) -> Option<Number> {
    if let "true" | "false" = text {
        return Some((text == "true").into());
    }
    if text.len() > limits::WORD || !matches!(text.as_bytes(), [b'0'..=b'9' | b'.', ..]) {
        return None;
    }

    let hex = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    // In hexadecimal, a final `f` is a suffix only after an exponent. In `0x1f` it is a digit.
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

/// The value of a hexadecimal float without its `0x` and suffix. `1.8p1` is `0x18 * 2^(1 - 4)`, or
/// 3, since each digit after the point stands for 4 bits.
fn hex_float(digits: &str) -> Option<f64> {
    let (digits, exponent) = digits.split_once(['p', 'P']).unwrap_or((digits, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u64::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - 4 * fraction.len() as i32;
    Some(mantissa as f64 * 2_f64.powi(exponent))
}

/// What messages call `ty`. For a concrete type, that is its name in WGSL.
pub(super) fn name_of(ty: NumberType) -> &'static str {
    let scalar = SCALARS.iter().find(|(_, scalar)| NumberType::Of(*scalar) == ty);
    scalar.map_or(if ty.is_float() { "a float" } else { "an integer" }, |(name, _)| name)
}

/// Rounds a float to its type, and fails if it does not fit. An `f16` has to be exact already,
/// since some compilers keep more bits of one than others.
pub(super) fn rounded(number: Number) -> Result<Number, ExprCause> {
    let Number::Float(value, ty) = number else { return Ok(number) };
    let number = if ty == NumberType::FLOAT { number.single() } else { number };

    let fits =
        number.real().is_finite() && (ty != NumberType::Of(Scalar::Float16) || is_exact_f16(value));
    fits.then_some(number).ok_or(ExprCause::OutOfRange(value, name_of(ty)))
}

/// Whether `value` is zero, or a number that an `f16` holds exactly and that is not tiny.
fn is_exact_f16(value: f64) -> bool {
    /// This is a little above 2^-14, the least normal `f16`.
    const LEAST: f64 = 0.0001;
    const GREATEST: f64 = 65504.0;
    /// An `f64` has 52 bits of fraction, and an `f16` keeps the first 10.
    const DROPPED_BITS: u32 = 52 - 10;

    let is_in_range = (LEAST..=GREATEST).contains(&value.abs());
    value == 0.0 || is_in_range && value.to_bits().trailing_zeros() >= DROPPED_BITS
}

/// What the constructor of `ty` makes of `number`. Only a concrete integer may wrap around, so
/// `u32(-1i)` has a value and `u32(-1)` is an error.
pub(super) fn cast(number: Number, ty: NumberType) -> Result<Number, ExprCause> {
    let cast = rounded(number.cast(ty))?;
    let may_wrap = matches!(number, Number::Integer(_, NumberType::Of(_)));
    let fits =
        may_wrap || ty.is_float() || ty == NumberType::BOOL || cast.whole() == number.whole();
    fits.then_some(cast).ok_or(ExprCause::OutOfRange(number.real(), name_of(ty)))
}

/// Converts `number` to `ty` implicitly. Only an abstract number can change its type in this way.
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

/// The result of the built-in function `name`. Only functions whose results all compilers agree on
/// are evaluated.
pub(super) fn call(name: &str, mut arguments: Vec<ExprValue>) -> Result<ExprValue, ExprCause> {
    let unknown = || ExprCause::NotEvaluated(name.into());
    // The arguments share one type, except for the condition that `select` takes last.
    let of_one_type = if name == "select" { arguments.len().min(2) } else { arguments.len() };
    unify(&mut arguments[..of_one_type])?;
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

/// The approximate result of `log2` or `sqrt`, for a caller that rounds it to an integer at once,
/// as in `ceil(log2(100.0))`. Compilers agree on such a result only roughly, so this returns `None`
/// if it is close enough to an integer for that to matter.
pub(super) fn estimate(name: &str, arguments: &[ExprValue]) -> Option<Number> {
    /// A generous bound on a compiler's error, both absolute and relative to the result.
    const TOLERANCE: f64 = 1e-5;

    let [ExprValue::Number(x)] = *arguments else { return None };
    let result = match name {
        "log2" => x.real().log2(),
        "sqrt" => x.real().sqrt(),
        _ => return None,
    };
    let ty = if x.ty().is_float() { x.ty() } else { NumberType::AbstractFloat };
    let is_clear = (result - result.round()).abs() > TOLERANCE * (1.0 + result.abs());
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

/// The result of one of the functions that count, find or reverse the bits of a 32-bit integer.
/// `None` if `name` is not one of them.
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
        // For a negative number this finds the highest 0. With no such bit, all bits are set.
        "firstLeadingBit" => if value < 0 { !bits } else { bits }.checked_ilog2().unwrap_or(!0),
        _ => return None,
    };
    Some(Number::new(result.into(), ty))
}
