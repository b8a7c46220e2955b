//! The values of constant expressions, and their operators.

use crate::Scalar;
use crate::glsl::{Result, limits};
use crate::prelude::*;

/// A `bool` is an `int` of 0 or 1, as in `#if`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Int(i32),
    Uint(u32),
    Float(f64),
    /// In `#if`, as the compilers have it that work in 64 bits.
    Wide(i64),
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Number(Number),
    Vector(Arc<[Number]>),
    /// An array, or a struct if it has names.
    Composite(Arc<Composite>),
    /// Only its lengths are known, outermost first. The text says why.
    Opaque(Arc<[usize]>, Arc<str>),
}

#[derive(Debug)]
pub(crate) struct Composite {
    items: Vec<Value>,
    names: BTreeMap<Arc<str>, usize>,
    depth: usize,
}

impl From<bool> for Number {
    fn from(value: bool) -> Number {
        Number::Int(value.into())
    }
}

impl Number {
    pub fn real(self) -> f64 {
        match self {
            Number::Int(value) => value.into(),
            Number::Uint(value) => value.into(),
            Number::Float(value) => value,
            Number::Wide(value) => value as f64,
        }
    }

    /// Towards zero.
    fn whole(self) -> i64 {
        if let Number::Wide(value) = self { value } else { self.real() as i64 }
    }

    pub fn widened(self) -> Number {
        if let Number::Float(_) = self { self } else { Number::Wide(self.whole()) }
    }

    /// As a compiler has it that folds constants in single precision.
    pub fn single(self) -> Number {
        if let Number::Float(value) = self { Number::Float((value as f32).into()) } else { self }
    }

    pub fn is_true(self) -> bool {
        self.real() != 0.0
    }

    /// Integers wrap to 32 bits, as in GLSL.
    pub fn cast(self, scalar: Scalar) -> Number {
        match scalar {
            Scalar::Float | Scalar::Double | Scalar::Float16 => Number::Float(self.real()),
            Scalar::Int8 => Number::Int((self.whole() as i8).into()),
            Scalar::Int16 => Number::Int((self.whole() as i16).into()),
            Scalar::Uint8 => Number::Uint((self.whole() as u8).into()),
            Scalar::Uint16 => Number::Uint((self.whole() as u16).into()),
            Scalar::Int | Scalar::Int64 => Number::Int(self.whole() as i32),
            Scalar::Uint | Scalar::Uint64 => Number::Uint(self.whole() as u32),
            Scalar::Bool => self.is_true().into(),
        }
    }

    /// The type that an operator converts all its operands to.
    pub fn common(numbers: &[Number]) -> Scalar {
        numbers.iter().fold(Scalar::Int, |common, number| match (common, number) {
            (_, Number::Float(_)) => Scalar::Float,
            (Scalar::Int, Number::Uint(_)) => Scalar::Uint,
            _ => common,
        })
    }

    pub fn literal(text: &str, is_wide: bool) -> Option<Number> {
        let lower = text.to_ascii_lowercase();
        let (digits, radix) = match lower.strip_prefix("0x") {
            Some(digits) => (digits, 16),
            None if lower.contains(['.', 'e']) => {
                let digits = ["lf", "hf", "f"].iter().find_map(|suffix| lower.strip_suffix(suffix));
                return digits.unwrap_or(&lower).parse().ok().map(Number::Float);
            }
            None => (&*lower, if lower.starts_with('0') { 8 } else { 10 }),
        };
        let digits = digits.strip_suffix('l').unwrap_or(digits);
        if is_wide {
            return i64::from_str_radix(digits.trim_end_matches('u'), radix).ok().map(Number::Wide);
        }
        Some(match digits.strip_suffix('u') {
            Some(digits) => Number::Uint(u32::from_str_radix(digits, radix).ok()?),
            None => Number::Int(u32::from_str_radix(digits, radix).ok()? as i32),
        })
    }

    pub fn unary(self, operator: &str) -> Option<Number> {
        Some(match (operator, self) {
            ("!", _) => (!self.is_true()).into(),
            ("-", Number::Int(value)) => Number::Int(value.wrapping_neg()),
            ("-", Number::Uint(value)) => Number::Uint(value.wrapping_neg()),
            ("-", Number::Wide(value)) => Number::Wide(value.wrapping_neg()),
            ("~", Number::Wide(value)) => Number::Wide(!value),
            ("-", Number::Float(value)) => Number::Float(-value),
            ("~", Number::Int(value)) => Number::Int(!value),
            ("~", Number::Uint(value)) => Number::Uint(!value),
            ("~", Number::Float(_)) => return None,
            _ => self,
        })
    }

    /// `None` where GLSL leaves the result undefined.
    pub fn binary(self, operator: &str, right: Number) -> Option<Number> {
        let is_shift = matches!(operator, "<<" | ">>");
        let common = Number::common(&[self, if is_shift { self } else { right }]);
        let is_wide = matches!(self, Number::Wide(_));
        let left = if is_wide { self } else { self.cast(common) };
        let right = if is_shift || is_wide { right } else { right.cast(common) };
        let x = left.real();
        let y = right.real();
        let a = left.whole();
        let b = right.whole();
        let whole = |value: i64| {
            if is_wide {
                Number::Wide(value)
            } else if common == Scalar::Uint {
                Number::Uint(value as u32)
            } else {
                Number::Int(value as i32)
            }
        };
        Some(match (operator, common) {
            ("||", _) => (left.is_true() || right.is_true()).into(),
            ("^^", _) => (left.is_true() != right.is_true()).into(),
            ("&&", _) => (left.is_true() && right.is_true()).into(),
            ("==", _) => (x == y).into(),
            ("!=", _) => (x != y).into(),
            ("<", _) => (x < y).into(),
            (">", _) => (x > y).into(),
            ("<=", _) => (x <= y).into(),
            (">=", _) => (x >= y).into(),
            ("+", Scalar::Float) => Number::Float(x + y),
            ("-", Scalar::Float) => Number::Float(x - y),
            ("*", Scalar::Float) => Number::Float(x * y),
            ("/", Scalar::Float) if y != 0.0 => Number::Float(x / y),
            (_, Scalar::Float) => return None,
            ("<<" | ">>", _) if !(0..32).contains(&b) => return None,
            ("<<", _) => whole(a << b),
            (">>", _) => whole(a >> b),
            ("|", _) => whole(a | b),
            ("^", _) => whole(a ^ b),
            ("&", _) => whole(a & b),
            ("+", _) => whole(a.wrapping_add(b)),
            ("-", _) => whole(a.wrapping_sub(b)),
            ("*", _) => whole(a.wrapping_mul(b)),
            ("/", _) => whole(a.checked_div(b)?),
            _ => whole(a.checked_rem(b)?),
        })
    }
}

impl Value {
    /// An array if there are no `names`.
    pub fn composite(items: Vec<Value>, names: impl Iterator<Item = Arc<str>>) -> Result<Value> {
        let depth = |item: &Value| if let Value::Composite(inner) = item { inner.depth } else { 0 };
        let depth = 1 + items.iter().map(depth).max().unwrap_or(0);
        if depth > limits::TYPE_NESTING {
            return Err(format!("it nests past the limit of {} levels", limits::TYPE_NESTING));
        }
        let names = names.zip(0..items.len()).collect();
        Ok(Value::Composite(Arc::new(Composite { items, names, depth })))
    }

    /// A scalar if there is just one.
    pub fn of(numbers: &[Number]) -> Value {
        if let [number] = *numbers { Value::Number(number) } else { Value::Vector(numbers.into()) }
    }

    /// With `function` applied to the components of a scalar or a vector.
    pub fn map(self, function: fn(Number) -> Number) -> Value {
        match self {
            Value::Number(number) => Value::Number(function(number)),
            Value::Vector(numbers) => {
                Value::Vector(numbers.iter().copied().map(function).collect())
            }
            other => other,
        }
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Value::Number(Number::Float(_)))
            || matches!(self, Value::Vector(numbers) if matches!(numbers[0], Number::Float(_)))
    }

    /// The components of a scalar or a vector.
    pub fn numbers(&self) -> Result<&[Number]> {
        match self {
            Value::Number(number) => Ok(core::slice::from_ref(number)),
            Value::Vector(numbers) => Ok(numbers),
            Value::Composite(_) => Err("an array or a struct stands where a number should".into()),
            Value::Opaque(_, cause) => Err(cause.to_string()),
        }
    }

    pub fn integer(&self) -> Result<i64> {
        match *self.numbers()? {
            [Number::Float(value)] => Err(format!("`{value:?}` is no integer")),
            [number] => Ok(number.whole()),
            _ => Err("a vector stands where an integer should".into()),
        }
    }

    /// Applies `function` to each component of `arguments`. A scalar serves for all components.
    pub fn componentwise(
        arguments: &[Value],
        function: &dyn Fn(&[Number]) -> Result<Number>,
    ) -> Result<Value> {
        let arguments = arguments.iter().map(Value::numbers).collect::<Result<Vec<_>>>()?;
        let components =
            (0..arguments.iter().map(|numbers| numbers.len()).max().unwrap_or(1)).map(|index| {
                function(
                    &arguments
                        .iter()
                        .map(|numbers| numbers[index.min(numbers.len() - 1)])
                        .collect::<Vec<_>>(),
                )
            });
        Ok(Value::of(&components.collect::<Result<Vec<_>>>()?))
    }

    /// What `.length()` gives.
    pub fn length(&self) -> Result<usize> {
        match self {
            Value::Vector(numbers) => Ok(numbers.len()),
            Value::Composite(array) if array.names.is_empty() => Ok(array.items.len()),
            Value::Opaque(lengths, cause) => {
                lengths.first().copied().ok_or_else(|| cause.to_string())
            }
            _ => {
                Err("only an array, a vector or a matrix can be indexed or has a `length()`".into())
            }
        }
    }

    pub fn index(&self, index: i64) -> Result<Value> {
        let len = self.length()?;
        let index = usize::try_from(index)
            .ok()
            .filter(|index| *index < len)
            .ok_or_else(|| format!("index {index} is out of range"))?;
        Ok(match self {
            Value::Composite(array) => array.items[index].clone(),
            Value::Opaque(lengths, cause) => Value::Opaque(lengths[1..].into(), cause.clone()),
            _ => Value::Number(self.numbers()?[index]),
        })
    }

    /// A struct's field, or components such as `xy`.
    pub fn select(&self, name: &str) -> Result<Value> {
        let missing = || format!("there is no `.{name}` to select");
        if let Value::Composite(structure) = self {
            return Ok(structure.items[*structure.names.get(name).ok_or_else(missing)?].clone());
        }
        let numbers = self.numbers()?;
        let component = |letter| numbers.get("xyzwrgbastpq".find(letter)? % 4).copied();
        let picked: Option<Vec<Number>> = name.chars().map(component).collect();
        picked
            .filter(|picked| picked.len() <= 4)
            .map(|picked| Value::of(&picked))
            .ok_or_else(missing)
    }
}
