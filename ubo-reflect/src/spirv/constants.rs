//! Works out the constants that array lengths depend on. A module and the values that the caller
//! gives to specialization constants go in, and the value of each constant id comes out.
//!
//! A length is the id of a constant, which may be an expression (`OpSpecConstantOp`) of others:
//! `float w[N * 2]` with `N` specialized to 8 has 16 elements. Each constant comes after those that
//! it uses, so one pass in order evaluates them all, with no recursion. Only integers, `bool`s and
//! vectors of them are evaluated, each in its own width. Any other constant has no value here,
//! which is an error only for a block that needs it.

use super::codes::op;
use super::module::{SpirvModule, integer};
use crate::Constant;
use crate::expr::{Number, NumberType};
use crate::prelude::*;

/// The most operands that an operation on components has, which `OpSelect` does. Reading one more
/// is enough to show that an instruction has too many.
const MAX_OPERANDS: usize = 3;

/// The value of a scalar constant, or of one component of a vector.
#[derive(Clone)]
pub(crate) struct ConstantScalar {
    /// `None` if the value is undefined, as after a division by 0.
    pub number: Option<Number>,
    /// A specialization constant that the value depends on, by its name or id, for messages.
    pub specialized_by: Option<Arc<str>>,
}

/// The values of a module's constants, by their ids.
#[derive(Default)]
pub(crate) struct SpirvConstants<'a> {
    /// The components of each scalar or vector that has a value. A scalar is a vector of one.
    vectors: BTreeMap<u32, Vec<ConstantScalar>>,
    /// The ids of the elements of each constant array, and of the members of each constant struct.
    aggregates: BTreeMap<u32, &'a [u32]>,
    /// The module's specialization constants.
    pub specializable: Vec<Constant>,
}

impl<'a> SpirvConstants<'a> {
    /// Evaluates the constants of `module`, with the caller's values for those that are
    /// `specialized`.
    pub fn new(module: &SpirvModule<'a>, specialized: &[(Constant, u32)]) -> SpirvConstants<'a> {
        let mut constants = SpirvConstants::default();
        for &(opcode, operands) in &module.constants {
            constants.add(module, opcode, operands, specialized);
        }
        constants
    }

    /// Evaluates one instruction that declares a constant, and keeps its value if it has one.
    fn add(
        &mut self,
        module: &SpirvModule<'a>,
        opcode: u32,
        operands: &'a [u32],
        specialized: &[(Constant, u32)],
    ) {
        let &[ty, id, ref operands @ ..] = operands else { return };
        let specializable = module.decorations(id, None).spec_id.map(|spec_id| {
            let name = Some(module.name(id, None)).filter(|name| !name.is_empty());
            Constant { id: Some(spec_id), name }
        });
        self.specializable.extend(specializable.clone());

        let Some((scalar, len)) = module.vector(ty) else {
            if let op::CONSTANT_COMPOSITE | op::SPEC_CONSTANT_COMPOSITE = opcode {
                self.aggregates.insert(id, operands);
            }
            return;
        };

        let (ty, len) = (NumberType::Of(scalar), usize::from(len));
        // The module's own value is only a default if the caller has specialized the constant.
        let literal = |default: u64| {
            let given = specializable.as_ref().and_then(|it| it.value_in(specialized));
            let number = Some(Number::new(given.map_or(default, u64::from).into(), ty));
            let specialized_by = specializable.as_ref().map(Constant::label);
            Some(vec![ConstantScalar { number, specialized_by }; len])
        };
        let vector = match (opcode, operands) {
            _ if ty.is_float() => None,
            (op::CONSTANT_TRUE | op::SPEC_CONSTANT_TRUE, _) => literal(1),
            (op::CONSTANT_FALSE | op::SPEC_CONSTANT_FALSE | op::CONSTANT_NULL, _) => literal(0),
            (op::CONSTANT | op::SPEC_CONSTANT, &[bits]) => literal(bits.into()),
            (op::CONSTANT | op::SPEC_CONSTANT, &[low, high]) => {
                literal(u64::from(high) << u32::BITS | u64::from(low))
            }
            (op::CONSTANT_COMPOSITE | op::SPEC_CONSTANT_COMPOSITE, constituents) => {
                constituents.iter().map(|&id| self.scalar(id).cloned()).collect()
            }
            (op::SPEC_CONSTANT_OP, [operation, operands @ ..]) => {
                self.evaluate(*operation, operands, ty, len)
            }
            _ => None,
        };
        self.vectors.extend(vector.filter(|it| it.len() == len).map(|it| (id, it)));
    }

    /// The value of the constant `id`. `None` if it is no single integer or `bool`, or needs an
    /// operation that is not evaluated.
    pub fn scalar(&self, id: u32) -> Option<&ConstantScalar> {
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

    /// Evaluates the operation of an `OpSpecConstantOp`, whose result has `len` components of type
    /// `ty`. `None` if the operation is not evaluated, or an operand has no value here.
    fn evaluate(
        &self,
        opcode: u32,
        operands: &[u32],
        ty: NumberType,
        len: usize,
    ) -> Option<Vec<ConstantScalar>> {
        match (opcode, operands) {
            (op::COMPOSITE_EXTRACT, [composite, indices @ ..]) => {
                let (mut id, mut indices) = (*composite, indices);
                while let (Some(constituents), [index, rest @ ..]) =
                    (self.aggregates.get(&id), indices)
                {
                    (id, indices) = (*constituents.get(*index as usize)?, rest);
                }
                let vector = self.vectors.get(&id)?;
                let Some(&index) = indices.first() else { return Some(vector.clone()) };
                Some(vec![vector.get(index as usize)?.clone()])
            }
            (op::COMPOSITE_INSERT, &[component, vector, index]) => {
                let mut vector = self.vectors.get(&vector)?.clone();
                *vector.get_mut(index as usize)? = self.scalar(component)?.clone();
                Some(vector)
            }
            (op::VECTOR_SHUFFLE, [first, second, indices @ ..]) => {
                let both = [&self.vectors.get(first)?[..], self.vectors.get(second)?].concat();
                indices.iter().map(|&index| both.get(index as usize).cloned()).collect()
            }
            _ => (0..len).map(|index| self.component(opcode, operands, ty, index)).collect(),
        }
    }

    /// The component at `index` of the result of an operation that works on each component alone. A
    /// scalar operand serves for all components.
    fn component(
        &self,
        opcode: u32,
        operands: &[u32],
        ty: NumberType,
        index: usize,
    ) -> Option<ConstantScalar> {
        let each = operands.iter().take(MAX_OPERANDS + 1).map(|id| {
            let vector = self.vectors.get(id)?;
            vector.get(index).or(vector.first())
        });
        let values: Vec<&ConstantScalar> = each.collect::<Option<_>>()?;

        let number = match (opcode, &values[..]) {
            (op::SELECT, [condition, then, otherwise]) => condition
                .number
                .and_then(|condition| if condition.is_true() { then } else { otherwise }.number),
            (_, [first, rest @ ..]) => {
                let (operator, is_signed) = operator(opcode, values.len())?;
                // The opcode says whether an operand is signed, whatever its type says.
                let operand = |value: &ConstantScalar| {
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
        Some(ConstantScalar { number: number.map(|number| number.cast(ty)), specialized_by })
    }
}

/// The operator that [`Number`] knows for `opcode` with `count` operands, and whether the opcode
/// takes its operands as signed. `OpSMod` has no such operator, and is given as `"mod"`.
fn operator(opcode: u32, count: usize) -> Option<(&'static str, bool)> {
    let operator = match (count, opcode) {
        // A conversion changes no value itself: the caller casts every result to its type.
        (1, op::U_CONVERT | op::S_CONVERT) => "+",
        (1, op::S_NEGATE) => "-",
        (1, op::LOGICAL_NOT) => "!",
        (1, op::NOT) => "~",
        (2, op::I_ADD) => "+",
        (2, op::I_SUB) => "-",
        (2, op::I_MUL) => "*",
        (2, op::U_DIV | op::S_DIV) => "/",
        (2, op::U_MOD | op::S_REM) => "%",
        (2, op::S_MOD) => "mod",
        (2, op::LOGICAL_EQUAL | op::I_EQUAL) => "==",
        (2, op::LOGICAL_NOT_EQUAL | op::I_NOT_EQUAL) => "!=",
        (2, op::LOGICAL_OR | op::BITWISE_OR) => "|",
        (2, op::LOGICAL_AND | op::BITWISE_AND) => "&",
        (2, op::U_GREATER_THAN | op::S_GREATER_THAN) => ">",
        (2, op::U_GREATER_THAN_EQUAL | op::S_GREATER_THAN_EQUAL) => ">=",
        (2, op::U_LESS_THAN | op::S_LESS_THAN) => "<",
        (2, op::U_LESS_THAN_EQUAL | op::S_LESS_THAN_EQUAL) => "<=",
        (2, op::SHIFT_RIGHT_LOGICAL | op::SHIFT_RIGHT_ARITHMETIC) => ">>",
        (2, op::SHIFT_LEFT_LOGICAL) => "<<",
        (2, op::BITWISE_XOR) => "^",
        _ => return None,
    };
    let is_signed = matches!(
        opcode,
        op::S_CONVERT
            | op::S_DIV
            | op::S_REM
            | op::S_MOD
            | op::S_GREATER_THAN
            | op::S_GREATER_THAN_EQUAL
            | op::S_LESS_THAN
            | op::S_LESS_THAN_EQUAL
            | op::SHIFT_RIGHT_ARITHMETIC
    );
    Some((operator, is_signed))
}

/// [`Number::binary`], with the further operator `"mod"`.
fn binary(left: Number, operator: &str, right: Number) -> Option<Number> {
    if operator != "mod" {
        return left.binary(operator, right);
    }
    // `OpSMod` has the sign of its divisor, where `%` has that of its dividend.
    let divisor = right.whole();
    Some(Number::new((left.whole().checked_rem(divisor)? + divisor) % divisor, left.ty()))
}
