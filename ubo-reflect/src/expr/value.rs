//! The values of constant expressions: scalars, vectors, arrays and structs.

use std::collections::HashMap;
use std::sync::Arc;

use super::cause::Cause;
use super::number::{Number, Type};
use crate::limits::TYPE_NESTING;

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Number(Number),
    Vector(Arc<[Number]>),
    /// An array, or a struct if it has names. An array's numbers are cast to the type as they are
    /// taken out, so that a cast copies nothing, however large the array.
    Composite(Arc<Composite>, Option<Type>),
    /// Only its lengths are known, outermost first. The text says why.
    Opaque(Arc<[usize]>, Arc<str>),
}

#[derive(Debug)]
pub(crate) struct Composite {
    items: Vec<Value>,
    names: HashMap<Arc<str>, usize>,
    depth: usize,
}

impl Value {
    /// An array if there are no `names`.
    pub fn composite(
        items: Vec<Value>,
        names: impl IntoIterator<Item = Arc<str>>,
    ) -> Result<Value, Cause> {
        let depths = items.iter().map(|item| match item {
            Value::Composite(inner, _) => inner.depth,
            _ => 0,
        });
        let depth = 1 + depths.max().unwrap_or(0);
        if depth > TYPE_NESTING {
            return Err(Cause::TooDeep(TYPE_NESTING));
        }
        let names: HashMap<_, _> = names.into_iter().zip(0..items.len()).collect();
        let ty = items.iter().filter_map(Value::ty).reduce(Type::common);
        let ty = ty.filter(|_| names.is_empty());
        Ok(Value::Composite(Arc::new(Composite { items, names, depth }), ty))
    }

    /// A scalar if there is just one.
    pub fn of(numbers: &[Number]) -> Value {
        if let [number] = *numbers { Value::Number(number) } else { Value::Vector(numbers.into()) }
    }

    /// The type of its numbers, if they have just one.
    pub fn ty(&self) -> Option<Type> {
        match self {
            Value::Number(number) => Some(number.ty()),
            Value::Vector(numbers) => Some(numbers[0].ty()),
            Value::Composite(_, ty) => *ty,
            Value::Opaque(..) => None,
        }
    }

    /// Casts the numbers of a scalar, a vector or an array.
    pub fn cast(self, ty: Type) -> Value {
        match self {
            Value::Composite(array, Some(_)) => Value::Composite(array, Some(ty)),
            other => other.map(&|number| number.cast(ty)),
        }
    }

    /// Applies `function` to the components of a scalar or a vector.
    pub fn map(self, function: &dyn Fn(Number) -> Number) -> Value {
        match self {
            Value::Number(number) => Value::Number(function(number)),
            Value::Vector(all) => Value::Vector(all.iter().copied().map(function).collect()),
            other => other,
        }
    }

    /// Whether this is the scalar `truth`.
    pub fn is(&self, truth: bool) -> bool {
        matches!(self, Value::Number(number) if number.is_true() == truth)
    }

    /// Whether this is a scalar or a vector of floats.
    pub fn is_float(&self) -> bool {
        self.numbers().is_ok_and(|numbers| numbers[0].ty().is_float())
    }

    /// The components of a scalar or a vector.
    pub fn numbers(&self) -> Result<&[Number], Cause> {
        match self {
            Value::Number(number) => Ok(std::slice::from_ref(number)),
            Value::Vector(numbers) => Ok(numbers),
            Value::Composite(..) => Err(Cause::NoNumber),
            Value::Opaque(_, reason) => Err(Cause::Opaque(reason.clone())),
        }
    }

    /// The value of an integer. The largest `uint64_t`s, which are past every limit, saturate.
    pub fn integer(&self) -> Result<i64, Cause> {
        match *self.numbers()? {
            [Number::Integer(value, _)] => Ok(value.try_into().unwrap_or(i64::MAX)),
            [Number::Float(value, _)] => Err(Cause::NoInteger(value)),
            _ => Err(Cause::VectorForInteger),
        }
    }

    /// Applies `function` to each component of `arguments`. A scalar serves for all components.
    pub fn componentwise(
        arguments: &[Value],
        function: &dyn Fn(&[Number]) -> Result<Number, Cause>,
    ) -> Result<Value, Cause> {
        let arguments = arguments.iter().map(Value::numbers).collect::<Result<Vec<_>, _>>()?;
        let len = arguments.iter().map(|numbers| numbers.len()).max().unwrap_or(1);
        let components = (0..len).map(|index| {
            let each = arguments.iter().map(|numbers| numbers[index.min(numbers.len() - 1)]);
            function(&each.collect::<Vec<_>>())
        });
        Ok(Value::of(&components.collect::<Result<Vec<_>, _>>()?))
    }

    /// How many elements or components it has.
    pub fn length(&self) -> Result<usize, Cause> {
        match self {
            Value::Vector(numbers) => Ok(numbers.len()),
            Value::Composite(array, _) if array.names.is_empty() => Ok(array.items.len()),
            Value::Opaque(lengths, reason) => {
                lengths.first().copied().ok_or_else(|| Cause::Opaque(reason.clone()))
            }
            _ => Err(Cause::NoElements),
        }
    }

    pub fn index(&self, index: i64) -> Result<Value, Cause> {
        let len = self.length()?;
        let index =
            usize::try_from(index).ok().filter(|at| *at < len).ok_or(Cause::Index(index))?;
        Ok(match self {
            Value::Composite(array, Some(ty)) => array.items[index].clone().cast(*ty),
            Value::Composite(array, None) => array.items[index].clone(),
            Value::Opaque(lengths, reason) => Value::Opaque(lengths[1..].into(), reason.clone()),
            _ => Value::Number(self.numbers()?[index]),
        })
    }

    /// A struct's field, or components such as `xy`.
    pub fn select(&self, name: &str) -> Result<Value, Cause> {
        let missing = || Cause::NoField(name.into());
        if let Value::Composite(structure, _) = self {
            return Ok(structure.items[*structure.names.get(name).ok_or_else(missing)?].clone());
        }
        let numbers = self.numbers()?;
        let component = |letter| numbers.get("xyzwrgbastpq".find(letter)? % 4).copied();
        let picked: Option<Vec<Number>> = name.chars().map(component).collect();
        let picked = picked.filter(|picked| (1..=4).contains(&picked.len()));
        picked.map(|picked| Value::of(&picked)).ok_or_else(missing)
    }
}
