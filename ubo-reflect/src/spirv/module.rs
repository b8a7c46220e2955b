//! Indexes the declarations of a module that blocks depend on. The module's words go in, and a
//! [`SpirvModule`] comes out, which gives the name, the decorations or the type of an id. All other
//! instructions are passed over, known or not.
//!
//! Operands stay in the module's words, and are only borrowed. Ids are keys in sorted lists and
//! never indices, so a large id bound in the header costs nothing.

use std::sync::Arc;

use ubo_layout::Scalar;

use super::binary;
use super::codes::{decoration, op};
use super::errors::DamagedModule;
use crate::{Location, Result};

/// A longer name is cut, since paths and messages repeat names.
const MAX_NAME_BYTES: usize = 1024;

/// The decorations that bear on blocks, of one id or of one member of a struct.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decorations {
    pub spec_id: Option<u32>,
    /// Whether a struct is decorated `Block` or `BufferBlock`.
    pub is_block: bool,
    /// Whether a struct is decorated `BufferBlock`, which marks a storage block before SPIR-V 1.3.
    pub is_buffer_block: bool,
    /// `Some(true)` for `RowMajor`, and `Some(false)` for `ColMajor`.
    pub row_major: Option<bool>,
    pub array_stride: Option<u32>,
    pub matrix_stride: Option<u32>,
    pub binding: Option<u32>,
    pub set: Option<u32>,
    pub offset: Option<u32>,
}

impl Decorations {
    /// The one decoration in `operands`, which are its number and its arguments. `None` if it has
    /// no bearing on blocks.
    fn of(operands: &[u32]) -> Option<Decorations> {
        let mut one = Decorations::default();
        match *operands {
            [decoration::SPEC_ID, id] => one.spec_id = Some(id),
            [decoration::BLOCK] => one.is_block = true,
            [decoration::BUFFER_BLOCK] => (one.is_block, one.is_buffer_block) = (true, true),
            [decoration::ROW_MAJOR] => one.row_major = Some(true),
            [decoration::COL_MAJOR] => one.row_major = Some(false),
            [decoration::ARRAY_STRIDE, stride] => one.array_stride = Some(stride),
            [decoration::MATRIX_STRIDE, stride] => one.matrix_stride = Some(stride),
            [decoration::BINDING, binding] => one.binding = Some(binding),
            [decoration::DESCRIPTOR_SET, set] => one.set = Some(set),
            [decoration::OFFSET, offset] => one.offset = Some(offset),
            _ => return None,
        }
        Some(one)
    }

    /// Merges `more` into these decorations. Where both have a value, that of `more` wins.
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

/// What a name or a decoration is for, as one sortable number. The high half is an id. The low half
/// is the index of a member of that struct, or `u32::MAX` for the id itself.
type IdOrMember = u64;

fn id_or_member(id: u32, member: Option<u32>) -> IdOrMember {
    u64::from(id) << u32::BITS | u64::from(member.unwrap_or(u32::MAX))
}

/// The value for `key` in a list that is sorted by its keys.
fn look_up<K: Copy + Ord, V: Copy>(sorted: &[(K, V)], key: K) -> Option<V> {
    Some(sorted[sorted.binary_search_by_key(&key, |entry| entry.0).ok()?].1)
}

/// A variable that is declared outside any function.
pub(crate) struct SpirvVariable {
    pub id: u32,
    /// The storage class, which is one of `codes::class` for a block.
    pub class: u32,
    /// The id of the variable's type, which is always a pointer.
    pub pointer: u32,
    /// The id of the type that the variable holds. Only a variable whose pointer is untyped names
    /// it here. Otherwise `pointer` tells it.
    pub ty: Option<u32>,
}

/// The declarations of a module. Names, decorations and types are lists that are sorted once all is
/// read, which is quicker than filling maps.
#[derive(Default)]
pub(crate) struct SpirvModule<'a> {
    /// The whole module, header included.
    pub words: &'a [u32],
    /// The language in `OpSource`. It is `source_language::UNKNOWN` if the module does not say.
    pub source_language: u32,
    /// Each name, as the words of a string that ends with a NUL.
    names: Vec<(IdOrMember, &'a [u32])>,
    decorations: Vec<(IdOrMember, Decorations)>,
    /// Each id or member that a decoration group is applied to, and the id of that group.
    grouped: Vec<(IdOrMember, u32)>,
    /// By the id of each type: its opcode, and its operands after the id.
    types: Vec<(u32, (u32, &'a [u32]))>,
    /// The ids of the structs, in the module's order. In a valid module, each struct comes after
    /// the structs inside it.
    pub structs: Vec<u32>,
    /// The opcode and all operands of each constant. In a valid module, each comes after the
    /// constants that it uses.
    pub constants: Vec<(u32, &'a [u32])>,
    /// The variables outside functions, in the module's order.
    pub variables: Vec<SpirvVariable>,
}

impl<'a> SpirvModule<'a> {
    /// Indexes the module. Fails if it is cut short, or declares an id twice.
    pub fn new(words: &'a [u32], at: &Location) -> Result<SpirvModule<'a>> {
        let mut module = SpirvModule { words, ..SpirvModule::default() };
        binary::declarations(words, at, |opcode, operands| module.add(opcode, operands))?;

        // A tool that changes line endings turns id 13 into id 10, and leaves each length right. A
        // repeated id is then the only sign of the damage.
        let constants = module.constants.iter().filter_map(|(_, operands)| operands.get(1));
        let variables = module.variables.iter().map(|variable| &variable.id);
        let types = module.types.iter().map(|(id, _)| id);
        let mut ids: Vec<_> = types.chain(constants).chain(variables).collect();
        ids.sort_unstable();
        match ids.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(DamagedModule::Repeated { at: at.clone(), id: *pair[0] }.into()),
            None => Ok(module.sorted()),
        }
    }

    /// Keeps one declaration, if blocks can depend on it.
    fn add(&mut self, opcode: u32, operands: &'a [u32]) {
        match (opcode, operands) {
            (op::SOURCE, &[language, ..]) => self.source_language = language,
            (op::NAME, [id, name @ ..]) => self.names.push((id_or_member(*id, None), name)),
            (op::MEMBER_NAME, [id, member, name @ ..]) => {
                self.names.push((id_or_member(*id, Some(*member)), name))
            }
            (op::DECORATE, [id, rest @ ..]) => self.decorate(id_or_member(*id, None), rest),
            (op::MEMBER_DECORATE, [id, member, rest @ ..]) => {
                self.decorate(id_or_member(*id, Some(*member)), rest)
            }
            (op::GROUP_DECORATE, [group, targets @ ..]) => {
                self.grouped.extend(targets.iter().map(|&id| (id_or_member(id, None), *group)));
            }
            (op::GROUP_MEMBER_DECORATE, [group, targets @ ..]) => {
                let members =
                    targets.chunks_exact(2).map(|pair| id_or_member(pair[0], Some(pair[1])));
                self.grouped.extend(members.map(|member| (member, *group)));
            }
            // The opcodes of the types are neighbours, and so are those of the constants.
            (op::TYPE_BOOL..=op::TYPE_POINTER | op::TYPE_UNTYPED_POINTER_KHR, [id, rest @ ..]) => {
                self.types.push((*id, (opcode, rest)));
                self.structs.extend((opcode == op::TYPE_STRUCT).then_some(*id));
            }
            (op::CONSTANT_TRUE..=op::SPEC_CONSTANT_OP, _) => {
                self.constants.push((opcode, operands))
            }
            (op::VARIABLE, &[pointer, id, class, ..]) => {
                self.variables.push(SpirvVariable { id, class, pointer, ty: None })
            }
            (op::UNTYPED_VARIABLE_KHR, &[pointer, id, class, ty, ..]) => {
                self.variables.push(SpirvVariable { id, class, pointer, ty: Some(ty) })
            }
            _ => {}
        }
    }

    /// Keeps the decoration in `operands`. Those of one target usually follow one another, so they
    /// are merged at once where they do.
    fn decorate(&mut self, target: IdOrMember, operands: &[u32]) {
        match (Decorations::of(operands), self.decorations.last_mut()) {
            (Some(more), Some((last, all))) if *last == target => all.add(more),
            (Some(first), _) => self.decorations.push((target, first)),
            (None, _) => {}
        }
    }

    /// Sorts the lists for [`look_up`], and copies each group's decorations to its targets.
    fn sorted(mut self) -> SpirvModule<'a> {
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

    /// Sorts the decorations, and leaves one entry for each target.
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

    /// The opcode of the type `id`, and its operands after the id.
    pub fn ty(&self, id: u32) -> Option<(u32, &'a [u32])> {
        look_up(&self.types, id)
    }

    /// The id, the opcode and the other operands of each type.
    pub fn types(&self) -> impl Iterator<Item = (u32, u32, &'a [u32])> {
        self.types.iter().map(|&(id, (opcode, operands))| (id, opcode, operands))
    }

    /// The storage class and the type that `ty` points to, if it is a typed pointer.
    pub fn pointer(&self, ty: u32) -> Option<(u32, u32)> {
        if let (op::TYPE_POINTER, &[class, to]) = self.ty(ty)? { Some((class, to)) } else { None }
    }

    /// The decorations of `id`, or of its member with the index `member`.
    pub fn decorations(&self, id: u32, member: Option<u32>) -> Decorations {
        look_up(&self.decorations, id_or_member(id, member)).unwrap_or_default()
    }

    /// The name of `id`, or of its member with the index `member`. It is empty if there is none.
    pub fn name(&self, id: u32, member: Option<u32>) -> Arc<str> {
        let words = look_up(&self.names, id_or_member(id, member)).unwrap_or_default();
        let mut bytes = [0; MAX_NAME_BYTES];
        for (four, word) in bytes.chunks_exact_mut(4).zip(words) {
            four.copy_from_slice(&word.to_le_bytes());
        }
        let len = bytes.iter().position(|&byte| byte == 0).unwrap_or(MAX_NAME_BYTES);
        String::from_utf8_lossy(&bytes[..len]).into()
    }

    /// The type of the elements and the id of the length, if `ty` is an array. A run-time array has
    /// no length.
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
            (op::TYPE_INT, &[bits, signedness @ (0 | 1)]) => integer(bits, signedness == 1)?,
            _ => return None,
        };
        Some((scalar, len))
    }
}

/// The integer type that has this many `bits`, if ubo has one.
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
