//! One scalar's bytes from and to a number, with no value lost on the way.

use std::fmt;

use ubo_layout::Scalar;

/// From here on an `f64` stands for several integers.
const INEXACT: u128 = 1 << f64::MANTISSA_DIGITS;

/// The value of any scalar.
#[derive(Clone, Copy)]
pub(super) enum Number {
    Bool(bool),
    Whole(i128),
    Single(f32),
    Double(f64),
}

macro_rules! codecs {
    ($($integer:ident $ty:ty),+) => {
        /// The scalar's bytes, at the start of eight. The error is a cure for `number`.
        pub(super) fn encode(scalar: Scalar, number: f64) -> Result<[u8; 8], &'static str> {
            const IN_RANGE: &str = "use a whole number in its range";
            let mut bytes = [0; 8];
            let out = &mut bytes[..scalar.size()];
            let whole = Some(number as i128).filter(|&whole| whole as f64 == number);
            match scalar {
                Scalar::Double => out.copy_from_slice(&number.to_ne_bytes()),
                Scalar::Float => out.copy_from_slice(&(number as f32).to_ne_bytes()),
                Scalar::Float16 => out.copy_from_slice(&to_half(number).to_ne_bytes()),
                Scalar::Bool => {
                    let bit = whole.filter(|whole| matches!(whole, 0 | 1)).ok_or("use 0 or 1")?;
                    out.copy_from_slice(&(bit as u32).to_ne_bytes());
                }
                $(Scalar::$integer => {
                    let whole = whole.and_then(|whole| <$ty>::try_from(whole).ok());
                    out.copy_from_slice(&whole.ok_or(IN_RANGE)?.to_ne_bytes());
                })+
            }
            match Number::decode(scalar, out).to_f64() {
                None => Err("from 2^53 on an `f64` is not exact, so pass the integer to `set`"),
                Some(stored) if stored.is_infinite() && number.is_finite() => {
                    Err("use a number in its range")
                }
                Some(_) => Ok(bytes),
            }
        }

        impl Number {
            /// `bytes` has the scalar's size.
            pub fn decode(scalar: Scalar, bytes: &[u8]) -> Number {
                use bytemuck::pod_read_unaligned as read;
                match scalar {
                    Scalar::Double => Number::Double(read(bytes)),
                    Scalar::Float => Number::Single(read(bytes)),
                    Scalar::Float16 => Number::Single(from_half(read(bytes)) as f32),
                    Scalar::Bool => Number::Bool(bytes != [0; 4]),
                    $(Scalar::$integer => Number::Whole(read::<$ty>(bytes).into()),)+
                }
            }
        }
    };
}
codecs!(Int8 i8, Uint8 u8, Int16 i16, Uint16 u16, Int i32, Uint u32, Int64 i64, Uint64 u64);

impl Number {
    /// `None` for an integer that an `f64` does not tell from its neighbours.
    pub fn to_f64(self) -> Option<f64> {
        match self {
            Number::Bool(is_on) => Some(is_on.into()),
            Number::Whole(whole) => (whole.unsigned_abs() < INEXACT).then_some(whole as f64),
            Number::Single(number) => Some(number.into()),
            Number::Double(number) => Some(number),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Bool(is_on) => write!(f, "{is_on}"),
            Number::Whole(whole) => write!(f, "{whole}"),
            Number::Single(number) => write!(f, "{number:?}"),
            Number::Double(number) => write!(f, "{number:?}"),
        }
    }
}

// A shader may have `float16_t` while the feature `half` is off, so these do without that crate.

/// The nearest IEEE 754 binary16, with ties to even.
fn to_half(number: f64) -> u16 {
    const INFINITY: f64 = 0x7C00 as f64;
    let sign = u16::from(number.is_sign_negative()) << 15;
    if number.is_nan() {
        return sign | 0x7E00;
    }
    // Subnormal numbers have the spacing of the lowest exponent.
    let exponent = (((number.abs().to_bits() >> 52) as i32) - 1023).clamp(-14, 16);
    let steps =
        (number.abs() * f64::from(1 << 24) / f64::from(1 << (exponent + 14))).round_ties_even();
    sign | (f64::from(exponent + 14) * 1024.0 + steps).min(INFINITY) as u16
}

fn from_half(bits: u16) -> f64 {
    let magnitude = match (bits >> 10 & 0x1F, f64::from(bits & 0x3FF)) {
        (0, steps) => steps / f64::from(1 << 24),
        (0x1F, 0.0) => f64::INFINITY,
        (0x1F, _) => f64::NAN,
        (exponent, steps) => (1024.0 + steps) * f64::from(1 << (exponent - 1)) / f64::from(1 << 24),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}
