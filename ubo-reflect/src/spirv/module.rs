//! The instructions that blocks depend on. All others are passed over, known or not.
//!
//! Ids are keys of maps and never indices, so a large bound in the header costs nothing.

use std::sync::Arc;

use ubo_layout::Scalar;

use super::binary;
use super::codes::op;
use super::errors::Damaged;
use crate::{Location, Result};

/// A longer name is cut, since paths and messages repeat names.
const MAX_NAME_BYTES: usize = 1024;

/// The decorations (section 3.20) of an id or of a member.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decorations {
    pub spec_id: Option<u32>,
    pub is_block: bool,
    /// How a storage block is marked before SPIR-V 1.3.
    pub is_buffer_block: bool,
    pub row_major: Option<bool>,
    pub array_stride: Option<u32>,
    pub matrix_stride: Option<u32>,
    pub binding: Option<u32>,
    pub set: Option<u32>,
    pub offset: Option<u32>,
}

impl Decorations {
    /// `None` for a decoration that has no bearing on blocks.
    fn of(operands: &[u32]) -> Option<Decorations> {
        let mut one = Decorations::default();
        match *operands {
            [1, id] => one.spec_id = Some(id),
            [2] => one.is_block = true,
            [3] => (one.is_block, one.is_buffer_block) = (true, true),
            [axis @ (4 | 5)] => one.row_major = Some(axis == 4),
            [6, stride] => one.array_stride = Some(stride),
            [7, stride] => one.matrix_stride = Some(stride),
            [33, binding] => one.binding = Some(binding),
            [34, set] => one.set = Some(set),
            [35, offset] => one.offset = Some(offset),
            _ => return None,
        }
        Some(one)
    }

    fn add(&mut self, more: Decorations) {
        self.spec_id = more.spec_id.or(self.spec_id);
        self.is_block |= more.is_block;
        self.is_buffer_block |= more.is_buffer_block;
        self.row_major = more.row_major.or(self.row_major);
        self.array_stride = more.array_stride.or(self.array_stride);
        self.matrix_stride = more.matrix_stride.or(self.matrix_stride);
        self.binding = more.binding.or(self.binding);
        self.set = more.set.or(self.set);
        self.offset = more.offset.or(self.offset);
    }
}

/// An id, and a member of it if it is a struct.
type Target = u64;

fn target(id: u32, member: Option<u32>) -> Target {
    u64::from(id) << 32 | u64::from(member.unwrap_or(u32::MAX))
}

fn find<K: Copy + Ord, V: Copy>(sorted: &[(K, V)], key: K) -> Option<V> {
    Some(sorted[sorted.binary_search_by_key(&key, |entry| entry.0).ok()?].1)
}

pub(crate) struct Variable {
    pub id: u32,
    pub class: u32,
    pub pointer: u32,
    /// Only an untyped pointer's variable names its type.
    pub ty: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Module<'a> {
    pub words: &'a [u32],
    /// 0 if the module does not say.
    pub source_language: u32,
    /// Names, decorations and types are sorted once all is read, which is quicker than filling
    /// maps.
    names: Vec<(Target, &'a [u32])>,
    decorations: Vec<(Target, Decorations)>,
    /// Each target of a decoration group, and that group.
    grouped: Vec<(Target, u32)>,
    /// The opcode of each type, and its operands after the id.
    types: Vec<(u32, (u32, &'a [u32]))>,
    /// In a valid module, each struct comes after the structs inside it.
    pub structs: Vec<u32>,
    /// The opcode and all operands. In a valid module, each comes after the constants that it uses.
    pub constants: Vec<(u32, &'a [u32])>,
    /// Only those outside functions.
    pub variables: Vec<Variable>,
}

impl<'a> Module<'a> {
    pub fn new(words: &'a [u32], at: &Location) -> Result<Module<'a>> {
        let mut module = Module { words, ..Module::default() };
        binary::declarations(words, at, |opcode, operands| module.add(opcode, operands))?;
        // A tool that changes line endings turns id 13 into id 10, and leaves each length right.
        let constants = module.constants.iter().filter_map(|(_, operands)| operands.get(1));
        let variables = module.variables.iter().map(|variable| &variable.id);
        let types = module.types.iter().map(|(id, _)| id);
        let mut ids: Vec<_> = types.chain(constants).chain(variables).collect();
        ids.sort_unstable();
        match ids.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(Damaged::Repeated { at: at.clone(), id: *pair[0] }.into()),
            None => Ok(module.sorted()),
        }
    }

    fn add(&mut self, opcode: u32, operands: &'a [u32]) {
        match (opcode, operands) {
            (op::SOURCE, &[language, ..]) => self.source_language = language,
            (op::NAME, [id, name @ ..]) => self.names.push((target(*id, None), name)),
            (op::MEMBER_NAME, [id, member, name @ ..]) => {
                self.names.push((target(*id, Some(*member)), name))
            }
            (op::DECORATE, [id, rest @ ..]) => self.decorate(target(*id, None), rest),
            (op::MEMBER_DECORATE, [id, member, rest @ ..]) => {
                self.decorate(target(*id, Some(*member)), rest)
            }
            (op::GROUP_DECORATE, [group, targets @ ..]) => {
                self.grouped.extend(targets.iter().map(|&id| (target(id, None), *group)));
            }
            (op::GROUP_MEMBER_DECORATE, [group, targets @ ..]) => {
                let members = targets.chunks_exact(2).map(|pair| target(pair[0], Some(pair[1])));
                self.grouped.extend(members.map(|member| (member, *group)));
            }
            (op::TYPE_BOOL..=op::TYPE_POINTER | op::TYPE_UNTYPED_POINTER, [id, rest @ ..]) => {
                self.types.push((*id, (opcode, rest)));
                self.structs.extend((opcode == op::TYPE_STRUCT).then_some(*id));
            }
            (op::CONSTANT_TRUE..=op::SPEC_CONSTANT_OP, _) => {
                self.constants.push((opcode, operands))
            }
            (op::VARIABLE, &[pointer, id, class, ..]) => {
                self.variables.push(Variable { id, class, pointer, ty: None })
            }
            (op::UNTYPED_VARIABLE, &[pointer, id, class, ty, ..]) => {
                self.variables.push(Variable { id, class, pointer, ty: Some(ty) })
            }
            _ => {}
        }
    }

    fn decorate(&mut self, target: Target, operands: &[u32]) {
        match (Decorations::of(operands), self.decorations.last_mut()) {
            (Some(more), Some((last, all))) if *last == target => all.add(more),
            (Some(first), _) => self.decorations.push((target, first)),
            (None, _) => {}
        }
    }

    fn sorted(mut self) -> Module<'a> {
        self.types.sort_unstable_by_key(|entry| entry.0);
        self.names.sort_by_key(|entry| entry.0);
        self.merge_decorations();
        if !self.grouped.is_empty() {
            let shared =
                self.grouped.iter().map(|&(to, group)| (to, self.decorations(group, None)));
            self.decorations.extend(shared.collect::<Vec<_>>());
            self.merge_decorations();
        }
        self
    }

    fn merge_decorations(&mut self) {
        self.decorations.sort_by_key(|entry| entry.0);
        self.decorations.dedup_by(|later, first| {
            let is_same = later.0 == first.0;
            if is_same {
                first.1.add(later.1);
            }
            is_same
        });
    }

    pub fn ty(&self, id: u32) -> Option<(u32, &'a [u32])> {
        find(&self.types, id)
    }

    /// The id, the opcode and the other operands of each type.
    pub fn types(&self) -> impl Iterator<Item = (u32, u32, &'a [u32])> {
        self.types.iter().map(|&(id, (opcode, operands))| (id, opcode, operands))
    }

    /// The storage class and the type that `ty` points to, if it is a typed pointer.
    pub fn pointer(&self, ty: u32) -> Option<(u32, u32)> {
        if let (op::TYPE_POINTER, &[class, to]) = self.ty(ty)? { Some((class, to)) } else { None }
    }

    pub fn decorations(&self, id: u32, member: Option<u32>) -> Decorations {
        find(&self.decorations, target(id, member)).unwrap_or_default()
    }

    /// Empty if the id or its member has no name.
    pub fn name(&self, id: u32, member: Option<u32>) -> Arc<str> {
        let words = find(&self.names, target(id, member)).unwrap_or_default();
        let mut bytes = [0; MAX_NAME_BYTES];
        for (four, word) in bytes.chunks_exact_mut(4).zip(words) {
            four.copy_from_slice(&word.to_le_bytes());
        }
        let len = bytes.iter().position(|&byte| byte == 0).unwrap_or(MAX_NAME_BYTES);
        String::from_utf8_lossy(&bytes[..len]).into()
    }

    /// The type of the elements and the id of the length, if `ty` is an array.
    pub fn array(&self, ty: u32) -> Option<(u32, Option<u32>)> {
        match self.ty(ty)? {
            (op::TYPE_ARRAY, &[element, len]) => Some((element, Some(len))),
            (op::TYPE_RUNTIME_ARRAY, &[element]) => Some((element, None)),
            _ => None,
        }
    }

    /// The type of the components and their number, if `ty` is a scalar or a vector.
    pub fn vector(&self, ty: u32) -> Option<(Scalar, u8)> {
        let (ty, len) = match self.ty(ty)? {
            (op::TYPE_VECTOR, &[component, len @ 2..=4]) => (component, len as u8),
            _ => (ty, 1),
        };
        let scalar = match self.ty(ty)? {
            (op::TYPE_BOOL, _) => Scalar::Bool,
            (op::TYPE_FLOAT, [16]) => Scalar::Float16,
            (op::TYPE_FLOAT, [32]) => Scalar::Float,
            (op::TYPE_FLOAT, [64]) => Scalar::Double,
            (op::TYPE_INT, &[bits, sign @ (0 | 1)]) => integer(bits, sign == 1)?,
            _ => return None,
        };
        Some((scalar, len))
    }
}

pub(crate) fn integer(bits: u32, is_signed: bool) -> Option<Scalar> {
    let (signed, unsigned) = match bits {
        8 => (Scalar::Int8, Scalar::Uint8),
        16 => (Scalar::Int16, Scalar::Uint16),
        32 => (Scalar::Int, Scalar::Uint),
        64 => (Scalar::Int64, Scalar::Uint64),
        _ => return None,
    };
    Some(if is_signed { signed } else { unsigned })
}
