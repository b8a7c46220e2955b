//! Works out the integers and `bool`s that array lengths depend on, each in its own width.

use super::codes::op;
use super::module::{Module, integer};
use crate::Constant;
use crate::expr::{Number, NumberType};
use crate::prelude::*;

/// A scalar, or one component of a vector.
#[derive(Clone)]
pub(crate) struct Value {
    /// `None` if it is undefined, as after a division by 0.
    pub number: Option<Number>,
    /// The specialization constant that it depends on.
    pub specialized_by: Option<Arc<str>>,
}

#[derive(Default)]
pub(crate) struct Constants<'a> {
    /// A scalar is a vector of one.
    vectors: BTreeMap<u32, Vec<Value>>,
    /// The ids of the parts of each array or struct.
    aggregates: BTreeMap<u32, &'a [u32]>,
    pub specializable: Vec<Constant>,
}

impl<'a> Constants<'a> {
    pub fn new(module: &Module<'a>, specialized: &[(Constant, u32)]) -> Constants<'a> {
        let mut constants = Constants::default();
        for &(opcode, operands) in &module.constants {
            let [ty, id, operands @ ..] = operands else { continue };
            let own = module.decorations(*id, None).spec_id.map(|spec_id| {
                let name = Some(module.name(*id, None)).filter(|name| !name.is_empty());
                Constant { id: Some(spec_id), name }
            });
            constants.specializable.extend(own.clone());
            let Some((scalar, len)) = module.vector(*ty) else {
                if let op::CONSTANT_COMPOSITE | op::SPEC_CONSTANT_COMPOSITE = opcode {
                    constants.aggregates.insert(*id, operands);
                }
                continue;
            };
            let (ty, len) = (NumberType::Of(scalar), usize::from(len));
            let literal = |default: u64| {
                let given = own.as_ref().and_then(|own| own.value_in(specialized));
                let number = Some(Number::new(given.map_or(default, u64::from).into(), ty));
                Some(vec![Value { number, specialized_by: own.as_ref().map(Constant::label) }; len])
            };
            let vector = match (opcode, operands) {
                _ if ty.is_float() => None,
                (op::CONSTANT_TRUE | op::SPEC_CONSTANT_TRUE, _) => literal(1),
                (op::CONSTANT_FALSE | op::SPEC_CONSTANT_FALSE | op::CONSTANT_NULL, _) => literal(0),
                (op::CONSTANT | op::SPEC_CONSTANT, &[bits]) => literal(bits.into()),
                (op::CONSTANT | op::SPEC_CONSTANT, &[low, high]) => {
                    literal(u64::from(high) << 32 | u64::from(low))
                }
                (op::CONSTANT_COMPOSITE | op::SPEC_CONSTANT_COMPOSITE, parts) => {
                    parts.iter().map(|&part| constants.scalar(part).cloned()).collect()
                }
                (op::SPEC_CONSTANT_OP, [operation, operands @ ..]) => {
                    constants.evaluate(*operation, operands, ty, len)
                }
                _ => None,
            };
            constants.vectors.extend(vector.filter(|it| it.len() == len).map(|it| (*id, it)));
        }
        constants
    }

    /// `None` if `id` is no integer or `bool`, or takes an operation that is not evaluated.
    pub fn scalar(&self, id: u32) -> Option<&Value> {
        if let [only] = &self.vectors.get(&id)?[..] { Some(only) } else { None }
    }

    /// The value of `id`, if it is a count that is 1 or more.
    pub fn count(&self, id: u32) -> Option<usize> {
        self.index(id).filter(|&count| count > 0)
    }

    /// The value of `id`, if it is an integer that is 0 or more.
    pub fn index(&self, id: u32) -> Option<usize> {
        usize::try_from(self.scalar(id)?.number?.whole()).ok()
    }

    /// The result has `len` components of type `ty`.
    fn evaluate(
        &self,
        opcode: u32,
        operands: &[u32],
        ty: NumberType,
        len: usize,
    ) -> Option<Vec<Value>> {
        match (opcode, operands) {
            (op::COMPOSITE_EXTRACT, [composite, indices @ ..]) => {
                let (mut id, mut indices) = (*composite, indices);
                while let (Some(parts), [index, rest @ ..]) = (self.aggregates.get(&id), indices) {
                    (id, indices) = (*parts.get(*index as usize)?, rest);
                }
                let vector = self.vectors.get(&id)?;
                let Some(&index) = indices.first() else { return Some(vector.clone()) };
                Some(vec![vector.get(index as usize)?.clone()])
            }
            (op::COMPOSITE_INSERT, &[part, vector, index]) => {
                let mut vector = self.vectors.get(&vector)?.clone();
                *vector.get_mut(index as usize)? = self.scalar(part)?.clone();
                Some(vector)
            }
            (op::VECTOR_SHUFFLE, [first, second, indices @ ..]) => {
                let both = [&self.vectors.get(first)?[..], self.vectors.get(second)?].concat();
                indices.iter().map(|&index| both.get(index as usize).cloned()).collect()
            }
            _ => (0..len).map(|index| self.component(opcode, operands, ty, index)).collect(),
        }
    }

    /// One component of an operation's result. A scalar operand serves for all components.
    fn component(
        &self,
        opcode: u32,
        operands: &[u32],
        ty: NumberType,
        index: usize,
    ) -> Option<Value> {
        const SELECT: u32 = 169;
        let each = operands.iter().take(4).map(|id| {
            let vector = self.vectors.get(id)?;
            vector.get(index).or(vector.first())
        });
        let values: Vec<&Value> = each.collect::<Option<_>>()?;
        let number = match (opcode, &values[..]) {
            (SELECT, [condition, then, otherwise]) => condition
                .number
                .and_then(|condition| if condition.is_true() { then } else { otherwise }.number),
            (_, [first, rest @ ..]) => {
                let (operator, is_signed) = operator(opcode, values.len())?;
                // The opcode says whether an operand is signed, whatever its type says.
                let operand = |value: &Value| {
                    let number = value.number?;
                    Some(number.cast(NumberType::Of(integer(number.ty().bits(), is_signed)?)))
                };
                operand(first).and_then(|left| match rest {
                    [right] => binary(left, operator, operand(right)?),
                    _ => left.unary(operator),
                })
            }
            _ => return None,
        };
        let specialized_by = values.iter().find_map(|value| value.specialized_by.clone());
        Some(Value { number: number.map(|number| number.cast(ty)), specialized_by })
    }
}

/// The operator of an opcode (section 3.49) with `count` operands, and whether they are signed.
fn operator(opcode: u32, count: usize) -> Option<(&'static str, bool)> {
    let operator = match (count, opcode) {
        (1, 113 | 114) => "+",
        (1, 126) => "-",
        (1, 168) => "!",
        (1, 200) => "~",
        (2, op::ADD) => "+",
        (2, op::SUBTRACT) => "-",
        (2, op::MULTIPLY) => "*",
        (2, 134 | 135) => "/",
        (2, 137 | 138) => "%",
        (2, 139) => "mod",
        (2, 164 | 170) => "==",
        (2, 165 | 171) => "!=",
        (2, 166 | 197) => "|",
        (2, 167 | 199) => "&",
        (2, 172 | 173) => ">",
        (2, 174 | 175) => ">=",
        (2, 176 | 177) => "<",
        (2, 178 | 179) => "<=",
        (2, 194 | 195) => ">>",
        (2, 196) => "<<",
        (2, 198) => "^",
        _ => return None,
    };
    Some((operator, matches!(opcode, 114 | 135 | 138 | 139 | 173 | 175 | 177 | 179 | 195)))
}

fn binary(left: Number, operator: &str, right: Number) -> Option<Number> {
    if operator != "mod" {
        return left.binary(operator, right);
    }
    // `OpSMod` has the sign of its divisor, where `%` has that of its dividend.
    let divisor = right.whole();
    Some(Number::new((left.whole().checked_rem(divisor)? + divisor) % divisor, left.ty()))
}
