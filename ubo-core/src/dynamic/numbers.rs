//! A part's scalars as `f64`, whatever their types.

use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use super::DynamicBlock;
use crate::error::{Error, ErrorKind};
use crate::schema::{Declared, Found};
use ubo_layout::{Place, Scalar};

/// A scalar's type, and its offset unless it is inactive.
type Spot = (Scalar, Option<usize>);

impl DynamicBlock {
    /// Sets every scalar of the part at `path`, in the shader's order and column by column. Floats are rounded
    /// to their type, and a `bool` is 0 or 1. It suits values from a file or a slider.
    ///
    /// # Errors
    ///
    /// As for [`set`](Self::set). A wrong count is [`OutOfRange`](ErrorKind::OutOfRange), and a number that an
    /// integer or a `bool` cannot hold exactly is [`InvalidValue`](ErrorKind::InvalidValue).
    pub fn set_numbers(&mut self, path: &str, numbers: &[f64]) -> Result<(), Error> {
        let schema = self.schema.clone();
        self.find(path)?;
        let found = schema.find(path)?;
        let count = count(&found.ty, self.len);
        if count != numbers.len() {
            let message = format!(
                "`{path}` (`{}`) has {count} numbers, but {} were given: pass that many",
                found.ty.name(schema.head().language),
                numbers.len()
            );
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        let mut rest = numbers.iter();
        let refused = found.scalars(self.len, &mut |(scalar, _)| {
            rest.next()
                .filter(|&&number| encode(scalar, number).is_none())
                .map(|number| (scalar, number))
        });
        if let Some((scalar, number)) = refused {
            let cure = if scalar == Scalar::Bool {
                "use 0 or 1"
            } else {
                "use a whole number in its range"
            };
            return Err(Error::new(
                ErrorKind::InvalidValue,
                format!(
                    "`{path}` has a `{}`, which cannot hold {number}: {cure}",
                    scalar.rust_name()
                ),
            ));
        }
        let mut rest = numbers.iter();
        found.scalars::<()>(self.len, &mut |(scalar, offset)| {
            let bytes = encode(scalar, *rest.next()?)?;
            let range = offset?..offset? + scalar.size();
            self.bytes[range.clone()].copy_from_slice(&bytes[..scalar.size()]);
            self.changes.add(range);
            None
        });
        Ok(())
    }

    /// Every scalar of the part at `path`, in the order of [`set_numbers`](Self::set_numbers). A 64-bit integer
    /// past 2^53 is rounded; [`get`](Self::get) reads it exactly.
    ///
    /// # Errors
    ///
    /// As for `get`.
    pub fn numbers(&self, path: &str) -> Result<Vec<f64>, Error> {
        let found = self.find(path)?;
        let mut numbers = Vec::new();
        numbers.try_reserve_exact(count(&found.ty, self.len)).map_err(|_| {
            Error::new(
                ErrorKind::LimitExceeded,
                format!(
                    "the numbers of `{path}` are more than memory holds: read an element at a time"
                ),
            )
        })?;
        found.scalars::<()>(self.len, &mut |spot| {
            numbers.push(self.number(spot));
            None
        });
        Ok(numbers)
    }

    /// The first `most` of them, each as its type prints.
    pub(super) fn shown_numbers(&self, path: &str, most: usize) -> Result<Vec<String>, Error> {
        let mut shown = Vec::new();
        self.find(path)?.scalars(self.len, &mut |spot| {
            shown.push(match (spot.0, self.number(spot)) {
                (Scalar::Bool, number) => (number != 0.0).to_string(),
                (Scalar::Float | Scalar::Float16, number) => format!("{:?}", number as f32),
                (Scalar::Double, number) => format!("{number:?}"),
                (_, number) => number.to_string(),
            });
            (shown.len() == most).then_some(())
        });
        Ok(shown)
    }

    fn number(&self, (scalar, offset): Spot) -> f64 {
        offset.map_or(0.0, |offset| decode(scalar, &self.bytes[offset..offset + scalar.size()]))
    }
}

fn count(ty: &Declared, tail_len: usize) -> usize {
    match ty {
        Declared::Unknown(_) => 0,
        Declared::Basic(basic, _) => usize::from(basic.columns * basic.rows),
        Declared::Array(element, len) => len.unwrap_or(tail_len).saturating_mul(count(element, 0)),
        Declared::Struct(record) => {
            record.members.iter().fold(0, |all, member| all.saturating_add(count(&member.ty, 0)))
        }
    }
}

impl Found<'_> {
    /// Visits each scalar, until `visit` gives something.
    fn scalars<T>(&self, tail_len: usize, visit: &mut dyn FnMut(Spot) -> Option<T>) -> Option<T> {
        scalars(&self.ty, &self.place, self.start, tail_len, visit)
    }
}

/// `start` is that of the value itself.
fn scalars<T>(
    ty: &Declared,
    place: &Place,
    start: usize,
    tail_len: usize,
    visit: &mut dyn FnMut(Spot) -> Option<T>,
) -> Option<T> {
    match ty {
        Declared::Unknown(_) => None,
        Declared::Basic(basic, _) => {
            let (columns, step) = place.shape.strides(*basic);
            let rows = usize::from(basic.rows);
            (0..usize::from(basic.columns) * rows).find_map(|index| {
                visit((
                    basic.scalar,
                    (!place.is_absent())
                        .then(|| start + index / rows * columns + index % rows * step),
                ))
            })
        }
        Declared::Array(element, len) => (0..len.unwrap_or(tail_len)).find_map(|index| {
            let (place, offset) = place.element(index);
            scalars(element, place, start + offset + place.offset, 0, visit)
        }),
        Declared::Struct(record) => {
            record.members.iter().enumerate().find_map(|(index, member)| {
                let place = place.member(index);
                scalars(&member.ty, place, start + place.offset, 0, visit)
            })
        }
    }
}

macro_rules! codecs {
    (floats: $($float:ident $float_ty:ty),+; integers: $($integer:ident $integer_ty:ty),+) => {
        /// The scalar's bytes, at the start of eight. `None` if it cannot hold `number`.
        fn encode(scalar: Scalar, number: f64) -> Option<[u8; 8]> {
            let mut bytes = [0; 8];
            let out = &mut bytes[..scalar.size()];
            let whole = Some(number as i128).filter(|&whole| whole as f64 == number);
            match scalar {
                $(Scalar::$float => out.copy_from_slice(&(number as $float_ty).to_ne_bytes()),)+
                $(Scalar::$integer => out.copy_from_slice(&<$integer_ty>::try_from(whole?).ok()?.to_ne_bytes()),)+
                Scalar::Bool => out.copy_from_slice(&u32::try_from(whole?).ok().filter(|&word| word <= 1)?.to_ne_bytes()),
                Scalar::Float16 => out.copy_from_slice(&to_half(number).to_ne_bytes()),
            }
            Some(bytes)
        }

        fn decode(scalar: Scalar, bytes: &[u8]) -> f64 {
            match scalar {
                $(Scalar::$float => bytemuck::pod_read_unaligned::<$float_ty>(bytes).into(),)+
                $(Scalar::$integer => bytemuck::pod_read_unaligned::<$integer_ty>(bytes) as f64,)+
                Scalar::Bool => (bytes != [0; 4]).into(),
                Scalar::Float16 => from_half(bytemuck::pod_read_unaligned(bytes)),
            }
        }
    };
}
codecs!(floats: Float f32, Double f64; integers: Int8 i8, Uint8 u8, Int16 i16, Uint16 u16, Int i32, Uint u32, Int64 i64, Uint64 u64);

// A shader may have `float16_t` whether or not the feature `half` is on, so these two do without that crate.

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
