//! The scalars of constant expressions, with their conversions and their operators. An operator is
//! given as its text, such as `"<<"`.
//!
//! Each [`Number`] carries its type in the shader, so that arithmetic wraps as it does there:
//! `uint8_t(200) + uint8_t(100)` is 44. An integer is held in an `i128`, which has room for every
//! `int64_t` and every `uint64_t`, and is cut to its type's width after each operation.

use ubo_layout::Scalar;

/// The type of a scalar in a constant expression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NumberType {
    /// The type of a WGSL integer with no suffix. It has 64 bits, and converts to any other number.
    AbstractInt,
    /// The type of a WGSL float with no suffix, which has 64 bits.
    AbstractFloat,
    /// A concrete type, which a variable can have.
    Of(Scalar),
}

impl NumberType {
    pub const BOOL: NumberType = NumberType::Of(Scalar::Bool);
    pub const INT: NumberType = NumberType::Of(Scalar::Int);
    pub const UINT: NumberType = NumberType::Of(Scalar::Uint);
    pub const FLOAT: NumberType = NumberType::Of(Scalar::Float);

    pub fn is_float(self) -> bool {
        use Scalar::{Double, Float, Float16};
        matches!(self, NumberType::AbstractFloat | NumberType::Of(Float16 | Float | Double))
    }

    fn is_unsigned(self) -> bool {
        use Scalar::{Uint, Uint8, Uint16, Uint64};
        matches!(self, NumberType::Of(Uint8 | Uint16 | Uint | Uint64))
    }

    pub fn bits(self) -> u32 {
        if let NumberType::Of(scalar) = self { 8 * scalar.size() as u32 } else { i64::BITS }
    }

    /// The type that an operator converts both operands to. The first rule that tells them apart
    /// decides: a number wins over a `bool`, a float over an integer, a concrete type over an
    /// abstract one, the wider over the narrower, and an unsigned type over a signed one.
    pub fn common(self, other: NumberType) -> NumberType {
        let rank = |ty: NumberType| {
            let is_concrete = matches!(ty, NumberType::Of(_));
            (ty != NumberType::BOOL, ty.is_float(), is_concrete, ty.bits(), ty.is_unsigned())
        };
        if self == other || rank(self) > rank(other) { self } else { other }
    }
}

/// A scalar value and its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    /// The value is always in the range of its type. A `bool` is 0 or 1.
    Integer(i128, NumberType),
    /// The value has double precision, whatever its type. Each reader rounds as its language does.
    Float(f64, NumberType),
}

impl From<bool> for Number {
    fn from(value: bool) -> Number {
        Number::Integer(value.into(), NumberType::BOOL)
    }
}

impl Number {
    /// `value` as a `ty`. An integer type keeps the low bits.
    pub fn new(value: i128, ty: NumberType) -> Number {
        let spare_bits = i128::BITS - ty.bits();
        match ty {
            NumberType::BOOL => (value != 0).into(),
            _ if ty.is_float() => Number::Float(value as f64, ty),
            _ if ty.is_unsigned() => Number::Integer(value & ((1 << ty.bits()) - 1), ty),
            // Shifting up and back down copies the type's sign bit into the spare bits.
            _ => Number::Integer(value << spare_bits >> spare_bits, ty),
        }
    }

    pub fn ty(self) -> NumberType {
        let (Number::Integer(_, ty) | Number::Float(_, ty)) = self;
        ty
    }

    /// The value as an `f64`, which may round a large integer.
    pub fn real(self) -> f64 {
        match self {
            Number::Integer(value, _) => value as f64,
            Number::Float(value, _) => value,
        }
    }

    /// The value, rounded towards zero.
    pub fn whole(self) -> i128 {
        match self {
            Number::Integer(value, _) => value,
            Number::Float(value, _) => value as i128,
        }
    }

    pub fn is_true(self) -> bool {
        self.real() != 0.0
    }

    /// A float rounded to single precision, or an integer as it is.
    pub fn single(self) -> Number {
        match self {
            Number::Float(value, ty) => Number::Float((value as f32).into(), ty),
            Number::Integer(..) => self,
        }
    }

    /// The value as a `ty`. A float becomes an integer by rounding towards zero.
    pub fn cast(self, ty: NumberType) -> Number {
        match ty {
            NumberType::BOOL => self.is_true().into(),
            _ if ty.is_float() => Number::Float(self.real(), ty),
            _ => Number::new(self.whole(), ty),
        }
    }

    /// Applies `!`, `-`, `~` or `+`. `None` for `~` on a float.
    pub fn unary(self, operator: &str) -> Option<Number> {
        Some(match (operator, self) {
            ("!", _) => (!self.is_true()).into(),
            ("-", Number::Float(value, ty)) => Number::Float(-value, ty),
            ("-", Number::Integer(value, ty)) => Number::new(-value, arithmetic_type(ty)),
            ("~", Number::Integer(value, ty)) => Number::new(!value, arithmetic_type(ty)),
            ("~", Number::Float(..)) => return None,
            _ => self,
        })
    }

    /// Applies a binary operator. Except in a shift, both operands are first converted to their
    /// common type. `None` where the result is undefined, as for a division by 0, a shift by the
    /// type's width or more, a bitwise operator on floats, or an abstract integer that overflows.
    pub fn binary(self, operator: &str, right: Number) -> Option<Number> {
        if let "<<" | ">>" = operator {
            let Number::Integer(value, ty) = self else { return None };
            let by = Some(right.whole()).filter(|by| (0..ty.bits().into()).contains(by))?;
            let shifted = if operator == "<<" { value << by } else { value >> by };
            return Some(Number::new(shifted, arithmetic_type(ty)));
        }

        let ty = self.ty().common(right.ty());
        let (left, right) = (self.cast(ty), right.cast(ty));
        let order = match ty.is_float() {
            true => left.real().partial_cmp(&right.real())?,
            false => left.whole().cmp(&right.whole()),
        };
        Some(match operator {
            "||" => (left.is_true() || right.is_true()).into(),
            "^^" => (left.is_true() != right.is_true()).into(),
            "&&" => (left.is_true() && right.is_true()).into(),
            "==" => order.is_eq().into(),
            "!=" => order.is_ne().into(),
            "<" => order.is_lt().into(),
            ">" => order.is_gt().into(),
            "<=" => order.is_le().into(),
            ">=" => order.is_ge().into(),
            _ if ty.is_float() => {
                Number::Float(of_floats(left.real(), operator, right.real())?, ty)
            }
            "|" => Number::new(left.whole() | right.whole(), ty),
            "^" => Number::new(left.whole() ^ right.whole(), ty),
            "&" => Number::new(left.whole() & right.whole(), ty),
            _ => {
                let exact = of_integers(left.whole(), operator, right.whole())?;
                let result = Number::new(exact, arithmetic_type(ty));
                // A concrete integer wraps, but in WGSL an abstract one must not overflow.
                return (ty != NumberType::AbstractInt || result.whole() == exact)
                    .then_some(result);
            }
        })
    }
}

/// The type of the result of arithmetic on a `ty`. `#if` does arithmetic on truth values as on
/// `int`s.
fn arithmetic_type(ty: NumberType) -> NumberType {
    if ty == NumberType::BOOL { NumberType::INT } else { ty }
}

fn of_floats(x: f64, operator: &str, y: f64) -> Option<f64> {
    match operator {
        "+" => Some(x + y),
        "-" => Some(x - y),
        "*" => Some(x * y),
        "/" if y != 0.0 => Some(x / y),
        "%" if y != 0.0 => Some(x % y),
        _ => None,
    }
}

fn of_integers(a: i128, operator: &str, b: i128) -> Option<i128> {
    match operator {
        "+" => Some(a + b),
        "-" => Some(a - b),
        "*" => Some(a.wrapping_mul(b)),
        "/" => a.checked_div(b),
        _ => a.checked_rem(b),
    }
}
