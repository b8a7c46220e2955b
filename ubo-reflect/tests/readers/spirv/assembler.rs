//! Puts modules together that no compiler would write. Each method that declares a type, a constant
//! or a variable returns its id.

use super::codes::{self, decoration, op};

/// A module with no functions. It declares itself a library, so that it needs no entry point.
pub struct Assembler {
    words: Vec<u32>,
    /// The id of the 32-bit float type.
    pub float: u32,
    /// How many bindings the variables have taken.
    bindings: u32,
}

impl Assembler {
    pub fn new() -> Assembler {
        let (generator, bound, schema) = (0, 1, 0);
        let header = vec![codes::MAGIC_NUMBER, codes::VERSION_1_0, generator, bound, schema];
        let mut module = Assembler { words: header, float: 0, bindings: 0 };
        module.add(op::CAPABILITY, &[codes::CAPABILITY_LINKAGE]);
        module.add(op::MEMORY_MODEL, &[codes::ADDRESSING_LOGICAL, codes::MEMORY_MODEL_GLSL450]);
        module.float = module.ty(op::TYPE_FLOAT, &[32]);
        module
    }

    pub fn add(&mut self, opcode: u32, operands: &[u32]) {
        self.words.push((1 + operands.len() as u32) << 16 | opcode);
        self.words.extend(operands);
    }

    fn new_id(&mut self) -> u32 {
        self.words[codes::BOUND_WORD] += 1;
        self.words[codes::BOUND_WORD] - 1
    }

    pub fn ty(&mut self, opcode: u32, operands: &[u32]) -> u32 {
        let id = self.new_id();
        self.add(opcode, &[&[id], operands].concat());
        id
    }

    pub fn value(&mut self, opcode: u32, ty: u32, operands: &[u32]) -> u32 {
        let id = self.new_id();
        self.add(opcode, &[&[ty, id], operands].concat());
        id
    }

    pub fn integer_type(&mut self, bits: u32, is_signed: bool) -> u32 {
        self.ty(op::TYPE_INT, &[bits, is_signed.into()])
    }

    pub fn constant(&mut self, ty: u32, words: &[u32]) -> u32 {
        self.value(op::CONSTANT, ty, words)
    }

    /// An `OpSpecConstantOp`.
    pub fn operation(&mut self, ty: u32, opcode: u32, operands: &[u32]) -> u32 {
        self.value(op::SPEC_CONSTANT_OP, ty, &[&[opcode], operands].concat())
    }

    pub fn name(&mut self, id: u32, name: &str) {
        let bytes = [name.as_bytes(), &[0; 4]].concat();
        let words = bytes.chunks_exact(4).map(|four| u32::from_le_bytes(four.try_into().unwrap()));
        self.add(op::NAME, &[id].into_iter().chain(words).collect::<Vec<_>>());
    }

    /// An array type. `element` and `len` are the ids of a type and of a constant.
    pub fn array(&mut self, element: u32, len: u32, stride: u32) -> u32 {
        let id = self.ty(op::TYPE_ARRAY, &[element, len]);
        self.add(op::DECORATE, &[id, decoration::ARRAY_STRIDE, stride]);
        id
    }

    /// A struct type whose members lie `step` bytes apart.
    pub fn structure(&mut self, members: &[u32], step: u32) -> u32 {
        let id = self.ty(op::TYPE_STRUCT, members);
        for index in 0..members.len() as u32 {
            self.add(op::MEMBER_DECORATE, &[id, index, decoration::OFFSET, index * step]);
        }
        id
    }

    /// A storage buffer at the next binding.
    pub fn variable(&mut self, ty: u32) -> u32 {
        let pointer = self.ty(op::TYPE_POINTER, &[codes::CLASS_STORAGE_BUFFER, ty]);
        let id = self.value(op::VARIABLE, pointer, &[codes::CLASS_STORAGE_BUFFER]);
        self.add(op::DECORATE, &[id, decoration::BINDING, self.bindings]);
        self.bindings += 1;
        id
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }
}
