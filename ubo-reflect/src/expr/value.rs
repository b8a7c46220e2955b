//! The values of constant expressions: scalars, vectors, arrays and structs, with indexing,
//! selection by `.`, and operations on each component.
//!
//! A value that the reader cannot work out need not be an error. It is *opaque*: only its lengths
//! are known, so that `.length()` of a uniform array still has a value, and it carries the reason
//! to report if its numbers are ever needed.
//!
//! Values share their elements through `Arc`, so a clone is cheap however large the value.

use std::collections::HashMap;
use std::sync::Arc;

use super::cause::ExprCause;
use super::number::{Number, NumberType};
use crate::limits::TYPE_NESTING;

/// The most components that a vector has.
const MAX_COMPONENTS: usize = 4;
/// The three sets of letters for a vector's components, one set after another.
const COMPONENT_LETTERS: &str = "xyzwrgbastpq";

/// The value of a constant expression.
#[derive(Clone, Debug)]
pub(crate) enum ExprValue {
    Number(Number),
    Vector(Arc<[Number]>),
    /// An array or a struct. For an array of numbers, the second value is the type that they are
    /// cast to as they are taken out, so that a cast copies nothing, however large the array.
    Composite(Arc<Composite>, Option<NumberType>),
    /// A value that is not known. It has the lengths of its array levels, outermost first, and the
    /// reason why nothing else is known.
    Opaque(Arc<[usize]>, Arc<str>),
}

/// The elements of an array, or the members of a struct.
#[derive(Debug)]
pub(crate) struct Composite {
    items: Vec<ExprValue>,
    /// The index in `items` of each member of a struct. It is empty for an array.
    names: HashMap<Arc<str>, usize>,
    /// The levels of arrays and structs in this value, itself included.
    depth: usize,
}

impl ExprValue {
    /// A struct whose members have these `names`, or an array if there are no names. Fails if it
    /// nests too deep.
    pub fn composite(
        items: Vec<ExprValue>,
        names: impl IntoIterator<Item = Arc<str>>,
    ) -> Result<ExprValue, ExprCause> {
        let depths = items.iter().map(|item| match item {
            ExprValue::Composite(inner, _) => inner.depth,
            _ => 0,
        });
        let depth = 1 + depths.max().unwrap_or(0);
        if depth > TYPE_NESTING {
            return Err(ExprCause::TooDeep(TYPE_NESTING));
        }

        let names: HashMap<_, _> = names.into_iter().zip(0..items.len()).collect();
        let ty = items.iter().filter_map(ExprValue::ty).reduce(NumberType::common);
        let ty = ty.filter(|_| names.is_empty());
        Ok(ExprValue::Composite(Arc::new(Composite { items, names, depth }), ty))
    }

    /// A vector of `numbers`, or a scalar if there is just one.
    pub fn of(numbers: &[Number]) -> ExprValue {
        if let [number] = *numbers {
            ExprValue::Number(number)
        } else {
            ExprValue::Vector(numbers.into())
        }
    }

    /// The type of the value's numbers. `None` for a struct, an array of structs, or an opaque
    /// value.
    pub fn ty(&self) -> Option<NumberType> {
        match self {
            ExprValue::Number(number) => Some(number.ty()),
            ExprValue::Vector(numbers) => Some(numbers[0].ty()),
            ExprValue::Composite(_, ty) => *ty,
            ExprValue::Opaque(..) => None,
        }
    }

    /// Casts the numbers of a scalar, a vector or an array.
    pub fn cast(self, ty: NumberType) -> ExprValue {
        match self {
            ExprValue::Composite(array, Some(_)) => ExprValue::Composite(array, Some(ty)),
            other => other.map(&|number| number.cast(ty)),
        }
    }

    /// Applies `function` to the components of a scalar or a vector. Other values stay as they are.
    pub fn map(self, function: &dyn Fn(Number) -> Number) -> ExprValue {
        match self {
            ExprValue::Number(number) => ExprValue::Number(function(number)),
            ExprValue::Vector(all) => {
                ExprValue::Vector(all.iter().copied().map(function).collect())
            }
            other => other,
        }
    }

    /// Whether this is a scalar that, as a condition, is `truth`.
    pub fn is(&self, truth: bool) -> bool {
        matches!(self, ExprValue::Number(number) if number.is_true() == truth)
    }

    /// Whether this is a scalar or a vector of floats.
    pub fn is_float(&self) -> bool {
        self.numbers().is_ok_and(|numbers| numbers[0].ty().is_float())
    }

    /// The components of a scalar or a vector.
    pub fn numbers(&self) -> Result<&[Number], ExprCause> {
        match self {
            ExprValue::Number(number) => Ok(std::slice::from_ref(number)),
            ExprValue::Vector(numbers) => Ok(numbers),
            ExprValue::Composite(..) => Err(ExprCause::NoNumber),
            ExprValue::Opaque(_, reason) => Err(ExprCause::Opaque(reason.clone())),
        }
    }

    /// The value of an integer. The largest `uint64_t`s, which are past every limit, saturate.
    pub fn integer(&self) -> Result<i64, ExprCause> {
        match *self.numbers()? {
            [Number::Integer(value, _)] => Ok(value.try_into().unwrap_or(i64::MAX)),
            [Number::Float(value, _)] => Err(ExprCause::NoInteger(value)),
            _ => Err(ExprCause::VectorForInteger),
        }
    }

    /// Applies `function` to each component of `arguments`. A scalar serves for all components.
    pub fn componentwise(
        arguments: &[ExprValue],
        function: &dyn Fn(&[Number]) -> Result<Number, ExprCause>,
    ) -> Result<ExprValue, ExprCause> {
        let arguments = arguments.iter().map(ExprValue::numbers).collect::<Result<Vec<_>, _>>()?;
        let len = arguments.iter().map(|numbers| numbers.len()).max().unwrap_or(1);
        let components = (0..len).map(|index| {
            let each = arguments.iter().map(|numbers| numbers[index.min(numbers.len() - 1)]);
            function(&each.collect::<Vec<_>>())
        });
        Ok(ExprValue::of(&components.collect::<Result<Vec<_>, _>>()?))
    }

    /// How many elements an array has, or how many components a vector has.
    pub fn length(&self) -> Result<usize, ExprCause> {
        match self {
            ExprValue::Vector(numbers) => Ok(numbers.len()),
            ExprValue::Composite(array, _) if array.names.is_empty() => Ok(array.items.len()),
            ExprValue::Opaque(lengths, reason) => {
                lengths.first().copied().ok_or_else(|| ExprCause::Opaque(reason.clone()))
            }
            _ => Err(ExprCause::NoElements),
        }
    }

    /// The value of `self[index]`.
    pub fn index(&self, index: i64) -> Result<ExprValue, ExprCause> {
        let len = self.length()?;
        let index =
            usize::try_from(index).ok().filter(|at| *at < len).ok_or(ExprCause::Index(index))?;
        Ok(match self {
            ExprValue::Composite(array, Some(ty)) => array.items[index].clone().cast(*ty),
            ExprValue::Composite(array, None) => array.items[index].clone(),
            ExprValue::Opaque(lengths, reason) => {
                ExprValue::Opaque(lengths[1..].into(), reason.clone())
            }
            _ => ExprValue::Number(self.numbers()?[index]),
        })
    }

    /// The value of `self.name`, where `name` is a struct's member, or a vector's components, such
    /// as `xy`.
    pub fn select(&self, name: &str) -> Result<ExprValue, ExprCause> {
        let missing = || ExprCause::NoMember(name.into());
        if let ExprValue::Composite(structure, _) = self {
            return Ok(structure.items[*structure.names.get(name).ok_or_else(missing)?].clone());
        }
        let numbers = self.numbers()?;
        let component =
            |letter| numbers.get(COMPONENT_LETTERS.find(letter)? % MAX_COMPONENTS).copied();
        let picked: Option<Vec<Number>> = name.chars().map(component).collect();
        let picked = picked.filter(|picked| (1..=MAX_COMPONENTS).contains(&picked.len()));
        picked.map(|picked| ExprValue::of(&picked)).ok_or_else(missing)
    }
}
