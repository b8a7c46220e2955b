//! The instructions that blocks depend on. All others are passed over, known or not.
//!
//! Ids are keys of maps and never indices, so the header's bound costs nothing.

use crate::prelude::*;
use crate::spirv::{Result, limits};

const MAGIC: u32 = 0x0723_0203;
const RECOMPILE: &str = "compile it again, and read the file as bytes";

/// Opcodes (SPIR-V 1.6, section 3.49).
pub(crate) mod op {
    pub const SOURCE: u32 = 3;
    pub const NAME: u32 = 5;
    pub const MEMBER_NAME: u32 = 6;
    pub const MEMORY_MODEL: u32 = 14;
    pub const ENTRY_POINT: u32 = 15;
    pub const CAPABILITY: u32 = 17;
    pub const TYPE_BOOL: u32 = 20;
    pub const TYPE_INT: u32 = 21;
    pub const TYPE_FLOAT: u32 = 22;
    pub const TYPE_VECTOR: u32 = 23;
    pub const TYPE_MATRIX: u32 = 24;
    pub const TYPE_ARRAY: u32 = 28;
    pub const TYPE_RUNTIME_ARRAY: u32 = 29;
    pub const TYPE_STRUCT: u32 = 30;
    pub const TYPE_POINTER: u32 = 32;
    pub const CONSTANT_TRUE: u32 = 41;
    pub const CONSTANT_FALSE: u32 = 42;
    pub const CONSTANT: u32 = 43;
    pub const CONSTANT_COMPOSITE: u32 = 44;
    pub const CONSTANT_NULL: u32 = 46;
    pub const SPEC_CONSTANT_TRUE: u32 = 48;
    pub const SPEC_CONSTANT_FALSE: u32 = 49;
    pub const SPEC_CONSTANT: u32 = 50;
    pub const SPEC_CONSTANT_COMPOSITE: u32 = 51;
    pub const SPEC_CONSTANT_OP: u32 = 52;
    pub const FUNCTION: u32 = 54;
    pub const FUNCTION_END: u32 = 56;
    pub const FUNCTION_CALL: u32 = 57;
    pub const VARIABLE: u32 = 59;
    pub const DECORATE: u32 = 71;
    pub const MEMBER_DECORATE: u32 = 72;
    pub const GROUP_DECORATE: u32 = 74;
    pub const GROUP_MEMBER_DECORATE: u32 = 75;
    pub const TYPE_UNTYPED_POINTER: u32 = 4417;
    pub const UNTYPED_VARIABLE: u32 = 4418;
}

/// Storage classes (section 3.7).
pub(crate) mod class {
    pub const UNIFORM: u32 = 2;
    pub const PUSH_CONSTANT: u32 = 9;
    pub const STORAGE_BUFFER: u32 = 12;
    pub const SHADER_RECORD: u32 = 5343;
    pub const PHYSICAL: u32 = 5349;
}

/// The decorations (section 3.20) of an id or of a member.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decorations {
    pub spec_id: Option<u32>,
    /// `Some(true)` for `BufferBlock`, which is a storage block before SPIR-V 1.3.
    pub block: Option<bool>,
    pub row_major: Option<bool>,
    pub array_stride: Option<u32>,
    pub matrix_stride: Option<u32>,
    pub binding: Option<u32>,
    pub set: Option<u32>,
    pub offset: Option<u32>,
}

impl Decorations {
    /// `None` for one that moves no byte.
    fn of(operands: &[u32]) -> Option<Decorations> {
        let mut one = Decorations::default();
        match *operands {
            [1, id] => one.spec_id = Some(id),
            [block @ (2 | 3)] => one.block = Some(block == 3),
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
        self.block = more.block.or(self.block);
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

fn find<V: Copy>(sorted: &[(Target, V)], target: Target) -> Option<V> {
    Some(sorted[sorted.binary_search_by_key(&target, |entry| entry.0).ok()?].1)
}

pub(crate) struct Variable {
    pub id: u32,
    pub class: u32,
    pub ty: u32,
}

#[derive(Default)]
pub(crate) struct Module<'a> {
    pub generator: u32,
    pub source_language: u32,
    /// These two are sorted once all is read, which is quicker than filling a map.
    names: Vec<(Target, &'a [u32])>,
    decorations: Vec<(Target, Decorations)>,
    /// Each target of a decoration group, and that group.
    grouped: Vec<(Target, u32)>,
    /// The opcode, and the operands after the id.
    pub types: BTreeMap<u32, (u32, &'a [u32])>,
    /// The opcode and all operands, in order.
    pub constants: Vec<(u32, &'a [u32])>,
    /// Those outside functions, in order.
    pub variables: Vec<Variable>,
}

/// The module's words, in this machine's order. An error follows the module's name.
pub(crate) fn words(bytes: &[u8]) -> Result<Vec<u32>> {
    if bytes.len() > limits::MODULE_BYTES {
        return Err(format!(
            "is past the size limit of {} MiB: strip it, or split it",
            limits::MODULE_BYTES >> 20
        ));
    }
    let start = &bytes[..bytes.len().min(256)];
    let is_big_endian = match bytes.first_chunk() {
        Some(&first) if u32::from_le_bytes(first) == MAGIC => false,
        Some(&first) if u32::from_be_bytes(first) == MAGIC => true,
        None if bytes.is_empty() => return Err(format!("is empty: {RECOMPILE}")),
        _ if start.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace()) => {
            return Err(
                "is text, and no SPIR-V: compile or assemble it first, or read it as GLSL or WGSL"
                    .into(),
            );
        }
        _ => return Err(format!("does not start with the magic number of SPIR-V: {RECOMPILE}")),
    };
    if bytes.len() % 4 != 0 || bytes.len() < 20 {
        return Err(format!(
            "is cut short, or was changed as text, since it has {} bytes: {RECOMPILE}",
            bytes.len()
        ));
    }
    let words = bytes.chunks_exact(4).map(|word| u32::from_le_bytes(word.try_into().unwrap()));
    Ok(if is_big_endian { words.map(u32::swap_bytes).collect() } else { words.collect() })
}

/// What tells a module that ends between two instructions from a whole one.
#[derive(Default)]
struct Completeness {
    has_memory_model: bool,
    is_library: bool,
    is_in_function: bool,
    needed: BTreeSet<u32>,
    defined: BTreeSet<u32>,
}

impl Completeness {
    fn note(&mut self, opcode: u32, operands: &[u32]) {
        const LINKAGE: u32 = 5;
        match (opcode, operands) {
            (op::MEMORY_MODEL, _) => self.has_memory_model = true,
            (op::CAPABILITY, [LINKAGE]) => self.is_library = true,
            (op::ENTRY_POINT, &[_, function, ..]) | (op::FUNCTION_CALL, &[_, _, function, ..]) => {
                _ = self.needed.insert(function)
            }
            (op::FUNCTION, &[_, function, ..]) => {
                self.defined.insert(function);
                self.is_in_function = true;
            }
            (op::FUNCTION_END, _) => self.is_in_function = false,
            _ => {}
        }
    }

    fn is_whole(&self) -> bool {
        self.has_memory_model
            && !self.is_in_function
            && (self.is_library || !self.needed.is_empty())
            && self.needed.is_subset(&self.defined)
    }
}

impl<'a> Module<'a> {
    pub fn new(words: &'a [u32]) -> Result<Module<'a>> {
        if words[3] > limits::IDS {
            return Err(format!(
                "is corrupt, since its id bound of {} is past SPIR-V's limit of {}: {RECOMPILE}",
                words[3],
                limits::IDS
            ));
        }
        let mut module = Module { generator: words[2] >> 16, ..Module::default() };
        let mut completeness = Completeness::default();
        let mut rest = &words[5..];
        while let Some(first) = rest.first() {
            let position = 4 * (words.len() - rest.len());
            let (opcode, len) = (first & 0xFFFF, (first >> 16) as usize);
            let operands = match rest.get(1..len) {
                Some(operands) => operands,
                None if len == 0 => {
                    return Err(format!(
                        "is corrupt, since the instruction at byte {position} has length 0: {RECOMPILE}"
                    ));
                }
                None => {
                    return Err(format!(
                        "is cut short, inside the instruction at byte {position}: {RECOMPILE}"
                    ));
                }
            };
            completeness.note(opcode, operands);
            if !completeness.is_in_function {
                module.add(opcode, operands);
            }
            rest = &rest[len..];
        }
        match completeness.is_whole() {
            true => Ok(module.sorted()),
            false => Err(format!(
                "is cut short, since it lacks its entry point, or a function that it calls: {RECOMPILE}"
            )),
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
                _ = self.types.insert(*id, (opcode, rest))
            }
            (op::CONSTANT_TRUE..=op::SPEC_CONSTANT_OP, _) => {
                self.constants.push((opcode, operands))
            }
            (op::VARIABLE, &[pointer, id, class, ..]) => {
                if let Some((op::TYPE_POINTER, &[_, ty])) = self.ty(pointer) {
                    self.variables.push(Variable { id, class, ty });
                }
            }
            (op::UNTYPED_VARIABLE, &[_, id, class, ty, ..]) => {
                self.variables.push(Variable { id, class, ty })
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
        self.types.get(&id).copied()
    }

    pub fn decorations(&self, id: u32, member: Option<u32>) -> Decorations {
        find(&self.decorations, target(id, member)).unwrap_or_default()
    }

    /// Empty if it has none.
    pub fn name(&self, id: u32, member: Option<u32>) -> Arc<str> {
        let words = find(&self.names, target(id, member)).unwrap_or_default();
        let mut bytes = [0; limits::NAME];
        for (four, word) in bytes.chunks_exact_mut(4).zip(words) {
            four.copy_from_slice(&word.to_le_bytes());
        }
        let len = bytes.iter().position(|&byte| byte == 0).unwrap_or(limits::NAME);
        String::from_utf8_lossy(&bytes[..len]).into()
    }
}
