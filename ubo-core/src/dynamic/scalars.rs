//! Converts between an `f64` and the bytes of one scalar of any type, for `set_numbers` and
//! `numbers`. A float may be rounded to its type. Any other loss is refused: 0.5 as an `int`, 1e40
//! as a `float`, or an integer so large that an `f64` cannot tell it from its neighbours.
//!
//! A shader may have `float16_t` while the feature `half` is off, so this file converts 16-bit
//! floats by itself.

use std::fmt;

use ubo_layout::Scalar;

/// 2^53. From here on, one `f64` stands for several integers.
const INEXACT: u128 = 1 << f64::MANTISSA_DIGITS;

/// The bytes of the widest scalar.
pub(super) const MAX_SCALAR_SIZE: usize = 8;

/// The exact value of a scalar of any type. A 16-bit float is a `Single`.
#[derive(Clone, Copy)]
pub(super) enum StoredScalar {
    Bool(bool),
    Whole(i128),
    Single(f32),
    Double(f64),
}

/// Defines the two conversions, given each integer's variant of `Scalar` and its Rust type.
macro_rules! codecs {
    ($($integer:ident $ty:ty),+) => {
        /// `number` as a `scalar`, in the first bytes of the array. If the scalar cannot hold it,
        /// the error says what to do instead.
        pub(super) fn encode(
            scalar: Scalar,
            number: f64,
        ) -> Result<[u8; MAX_SCALAR_SIZE], &'static str> {
            const IN_RANGE: &str = "use a whole number in its range";
            let mut bytes = [0; MAX_SCALAR_SIZE];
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

            // Read the bytes back, to see whether the number has survived.
            match StoredScalar::decode(scalar, out).to_f64() {
                None => Err("from 2^53 on an `f64` is not exact, so pass the integer to `set`"),
                Some(stored) if stored.is_infinite() && number.is_finite() => {
                    Err("use a number in its range")
                }
                Some(_) => Ok(bytes),
            }
        }

        impl StoredScalar {
            /// Reads a `scalar` from `bytes`, which must have its size.
            pub fn decode(scalar: Scalar, bytes: &[u8]) -> StoredScalar {
                use bytemuck::pod_read_unaligned as read;
                match scalar {
                    Scalar::Double => StoredScalar::Double(read(bytes)),
                    Scalar::Float => StoredScalar::Single(read(bytes)),
                    Scalar::Float16 => StoredScalar::Single(from_half(read(bytes)) as f32),
                    Scalar::Bool => StoredScalar::Bool(bytes != [0; 4]),
                    $(Scalar::$integer => StoredScalar::Whole(read::<$ty>(bytes).into()),)+
                }
            }
        }
    };
}
codecs!(Int8 i8, Uint8 u8, Int16 i16, Uint16 u16, Int i32, Uint u32, Int64 i64, Uint64 u64);

impl StoredScalar {
    /// `None` for an integer that an `f64` does not tell from its neighbours.
    pub fn to_f64(self) -> Option<f64> {
        match self {
            StoredScalar::Bool(is_on) => Some(is_on.into()),
            StoredScalar::Whole(whole) => (whole.unsigned_abs() < INEXACT).then_some(whole as f64),
            StoredScalar::Single(number) => Some(number.into()),
            StoredScalar::Double(number) => Some(number),
        }
    }
}

impl fmt::Display for StoredScalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StoredScalar::Bool(is_on) => write!(f, "{is_on}"),
            StoredScalar::Whole(whole) => write!(f, "{whole}"),
            StoredScalar::Single(number) => write!(f, "{number:?}"),
            StoredScalar::Double(number) => write!(f, "{number:?}"),
        }
    }
}

// IEEE 754's binary16 has a sign bit, 5 bits of exponent and 10 bits of fraction. Its magnitude is
//
//     fraction * 2^-24                              if the exponent's bits are 0 (subnormal)
//     (1024 + fraction) * 2^(bits - 1) * 2^-24      if they are from 1 to 30
//
// and if they are all set, it is infinite, or with any fraction, NaN.
const HALF_SIGN_SHIFT: u16 = 15;
const HALF_FRACTION_BITS: u16 = 10;
const HALF_FRACTION_MASK: u16 = (1 << HALF_FRACTION_BITS) - 1;
const HALF_EXPONENT_MASK: u16 = 0x1F;
const HALF_INFINITY: u16 = HALF_EXPONENT_MASK << HALF_FRACTION_BITS;
const HALF_NAN: u16 = 0x7E00;
/// The powers of 2 of the least normal number, and of the first that is too large.
const HALF_MIN_EXPONENT: i32 = -14;
const HALF_OVERFLOW_EXPONENT: i32 = 16;
/// How many numbers there are with each exponent.
const HALF_STEPS_PER_EXPONENT: f64 = (1 << HALF_FRACTION_BITS) as f64;
/// How many of the least subnormal number make 1.
const HALF_STEPS_IN_ONE: f64 = (1 << 24) as f64;

const DOUBLE_FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const DOUBLE_EXPONENT_BIAS: i32 = f64::MAX_EXP - 1;

/// The bits of the nearest binary16, with ties to even.
fn to_half(number: f64) -> u16 {
    let sign = u16::from(number.is_sign_negative()) << HALF_SIGN_SHIFT;
    if number.is_nan() {
        return sign | HALF_NAN;
    }
    let exponent = (number.abs().to_bits() >> DOUBLE_FRACTION_BITS) as i32 - DOUBLE_EXPONENT_BIAS;
    // Subnormal numbers have the spacing of the lowest exponent.
    let doublings = exponent.clamp(HALF_MIN_EXPONENT, HALF_OVERFLOW_EXPONENT) - HALF_MIN_EXPONENT;
    let steps = (number.abs() * HALF_STEPS_IN_ONE / f64::from(1 << doublings)).round_ties_even();

    // A normal number has 1024 to 2048 steps. Adding them carries the leading 1, and any rounding
    // up, into the exponent's bits.
    let magnitude = f64::from(doublings) * HALF_STEPS_PER_EXPONENT + steps;
    sign | magnitude.min(f64::from(HALF_INFINITY)) as u16
}

fn from_half(bits: u16) -> f64 {
    let exponent = (bits >> HALF_FRACTION_BITS) & HALF_EXPONENT_MASK;
    let fraction = f64::from(bits & HALF_FRACTION_MASK);
    let magnitude = match (exponent, fraction) {
        (0, _) => fraction / HALF_STEPS_IN_ONE,
        (HALF_EXPONENT_MASK, 0.0) => f64::INFINITY,
        (HALF_EXPONENT_MASK, _) => f64::NAN,
        _ => {
            let steps = HALF_STEPS_PER_EXPONENT + fraction;
            steps * f64::from(1 << (exponent - 1)) / HALF_STEPS_IN_ONE
        }
    };
    if bits >> HALF_SIGN_SHIFT == 1 { -magnitude } else { magnitude }
}
