//! The integers that array lengths are made of. Each comes after its operands, so one pass does.

use crate::Constant;

use crate::prelude::*;
use crate::spirv::module::{Module, op};

#[derive(Clone)]
pub(crate) struct Value {
    /// `None` for a composite.
    pub bits: Option<u32>,
    /// The specialization constant that it depends on.
    pub specialized_by: Option<Arc<str>>,
}

pub(crate) struct Constants<'a> {
    pub values: BTreeMap<u32, Value>,
    composites: BTreeMap<u32, &'a [u32]>,
    pub specializable: Vec<Constant>,
}

impl<'a> Constants<'a> {
    pub fn new(module: &Module<'a>, specialized: &[(Constant, u32)]) -> Constants<'a> {
        let mut constants = Constants {
            values: BTreeMap::new(),
            composites: BTreeMap::new(),
            specializable: Vec::new(),
        };
        for &(opcode, operands) in &module.constants {
            let [_, id, rest @ ..] = operands else { continue };
            let plain = |bits| Some(Value { bits: Some(bits), specialized_by: None });
            let mut value = match (opcode, rest) {
                (op::CONSTANT_TRUE | op::SPEC_CONSTANT_TRUE, _) => plain(1),
                (op::CONSTANT_FALSE | op::SPEC_CONSTANT_FALSE | op::CONSTANT_NULL, _) => plain(0),
                (op::CONSTANT | op::SPEC_CONSTANT, &[bits] | &[bits, 0]) => plain(bits),
                (op::CONSTANT_COMPOSITE | op::SPEC_CONSTANT_COMPOSITE, _) => {
                    constants.composites.insert(*id, rest);
                    None
                }
                (op::SPEC_CONSTANT_OP, [operation, operands @ ..]) => {
                    constants.evaluate(*operation, operands)
                }
                _ => None,
            };
            if let Some(spec_id) = module.decorations(*id, None).spec_id {
                let name = module.name(*id, None);
                let constant =
                    Constant { id: Some(spec_id), name: (!name.is_empty()).then_some(name) };
                let bits = constant.value_in(specialized).or(value.and_then(|value| value.bits));
                value = Some(Value { bits, specialized_by: Some(constant.label()) });
                constants.specializable.push(constant);
            }
            constants.values.extend(value.map(|value| (*id, value)));
        }
        constants
    }

    /// The opcodes are those of section 3.49.
    fn evaluate(&self, operation: u32, operands: &[u32]) -> Option<Value> {
        const COMPOSITE_EXTRACT: u32 = 81;
        if let (COMPOSITE_EXTRACT, [composite, indices @ ..]) = (operation, operands) {
            let id = indices.iter().try_fold(*composite, |id, &index| {
                self.composites.get(&id)?.get(index as usize).copied()
            })?;
            return self.values.get(&id).cloned();
        }
        let values =
            operands.iter().take(4).map(|id| self.values.get(id)).collect::<Option<Vec<_>>>()?;
        let bits = match (
            operation,
            &values.iter().map(|value| value.bits).collect::<Option<Vec<_>>>()?[..],
        ) {
            (113 | 114, &[a]) => a, // UConvert, SConvert
            (126, &[a]) => a.wrapping_neg(),
            (168, &[a]) => (a == 0).into(),
            (200, &[a]) => !a,
            (169, &[condition, a, b]) => {
                if condition != 0 {
                    a
                } else {
                    b
                }
            }
            (_, &[a, b]) => binary(operation, a, b)?,
            _ => return None,
        };
        Some(Value {
            bits: Some(bits),
            specialized_by: values.iter().find_map(|value| value.specialized_by.clone()),
        })
    }
}

fn binary(operation: u32, a: u32, b: u32) -> Option<u32> {
    let (x, y) = (a as i32, b as i32);
    Some(match operation {
        128 => a.wrapping_add(b),
        130 => a.wrapping_sub(b),
        132 => a.wrapping_mul(b),
        134 => a.checked_div(b)?,
        135 => x.checked_div(y)? as u32,
        137 => a.checked_rem(b)?,
        138 => x.checked_rem(y)? as u32,
        // SMod has the sign of its divisor.
        139 => x
            .checked_rem(y)
            .map(|rest| if rest != 0 && (rest < 0) != (y < 0) { rest + y } else { rest })?
            as u32,
        164 | 170 => (a == b).into(),
        165 | 171 => (a != b).into(),
        166 | 197 => a | b,
        167 | 199 => a & b,
        172 => (a > b).into(),
        173 => (x > y).into(),
        174 => (a >= b).into(),
        175 => (x >= y).into(),
        176 => (a < b).into(),
        177 => (x < y).into(),
        178 => (a <= b).into(),
        179 => (x <= y).into(),
        194 => a.checked_shr(b)?,
        195 => x.checked_shr(b)? as u32,
        196 => a.checked_shl(b)?,
        198 => a ^ b,
        _ => return None,
    })
}
