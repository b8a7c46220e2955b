//! Scalar values, and their operators.

use ubo_layout::Scalar;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NumberType {
    /// WGSL's integer with no suffix. It has 64 bits, and converts to any other number.
    AbstractInt,
    /// WGSL's float with no suffix.
    AbstractFloat,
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
        if let NumberType::Of(scalar) = self { 8 * scalar.size() as u32 } else { 64 }
    }

    /// The type that an operator converts both operands to: a float before an integer, a concrete
    /// type before an abstract one, then the wider, then the unsigned.
    pub fn common(self, other: NumberType) -> NumberType {
        let rank = |ty: NumberType| {
            let is_concrete = matches!(ty, NumberType::Of(_));
            (ty != NumberType::BOOL, ty.is_float(), is_concrete, ty.bits(), ty.is_unsigned())
        };
        if self == other || rank(self) > rank(other) { self } else { other }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    /// Always in the range of its type. A `bool` is 0 or 1.
    Integer(i128, NumberType),
    /// In double precision, whatever its type. Each reader rounds as its language does.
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
        let spare = 128 - ty.bits();
        match ty {
            NumberType::BOOL => (value != 0).into(),
            _ if ty.is_float() => Number::Float(value as f64, ty),
            _ if ty.is_unsigned() => Number::Integer(value & ((1 << ty.bits()) - 1), ty),
            _ => Number::Integer(value << spare >> spare, ty),
        }
    }

    pub fn ty(self) -> NumberType {
        let (Number::Integer(_, ty) | Number::Float(_, ty)) = self;
        ty
    }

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

    pub fn cast(self, ty: NumberType) -> Number {
        match ty {
            NumberType::BOOL => self.is_true().into(),
            _ if ty.is_float() => Number::Float(self.real(), ty),
            _ => Number::new(self.whole(), ty),
        }
    }

    /// `None` where the operator does not take such a number.
    pub fn unary(self, operator: &str) -> Option<Number> {
        Some(match (operator, self) {
            ("!", _) => (!self.is_true()).into(),
            ("-", Number::Float(value, ty)) => Number::Float(-value, ty),
            ("-", Number::Integer(value, ty)) => Number::new(-value, arithmetic(ty)),
            ("~", Number::Integer(value, ty)) => Number::new(!value, arithmetic(ty)),
            ("~", Number::Float(..)) => return None,
            _ => self,
        })
    }

    /// `None` where the result is undefined.
    pub fn binary(self, operator: &str, right: Number) -> Option<Number> {
        if let "<<" | ">>" = operator {
            let Number::Integer(value, ty) = self else { return None };
            let by = Some(right.whole()).filter(|by| (0..ty.bits().into()).contains(by))?;
            let shifted = if operator == "<<" { value << by } else { value >> by };
            return Some(Number::new(shifted, arithmetic(ty)));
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
                let result = Number::new(exact, arithmetic(ty));
                // Only concrete integers wrap.
                return (ty != NumberType::AbstractInt || result.whole() == exact)
                    .then_some(result);
            }
        })
    }
}

/// `#if` does arithmetic on truth values, as on `int`s.
fn arithmetic(ty: NumberType) -> NumberType {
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
