//! Puts modules together that no compiler would write.

pub const NAME: u32 = 5;
pub const ARRAY: u32 = 28;
pub const STRUCT: u32 = 30;
pub const MEMBER_DECORATE: u32 = 72;
pub const OFFSET: u32 = 35;

/// A library with no functions.
pub struct Assembler {
    words: Vec<u32>,
    pub float: u32,
    bindings: u32,
}

impl Assembler {
    pub fn new() -> Assembler {
        let mut module =
            Assembler { words: vec![0x0723_0203, 0x1_0000, 0, 1, 0], float: 0, bindings: 0 };
        // OpCapability Linkage, OpMemoryModel Logical GLSL450, OpTypeFloat 32
        module.add(17, &[5]);
        module.add(14, &[0, 1]);
        module.float = module.ty(22, &[32]);
        module
    }

    pub fn add(&mut self, opcode: u32, operands: &[u32]) {
        self.words.push((1 + operands.len() as u32) << 16 | opcode);
        self.words.extend(operands);
    }

    fn new_id(&mut self) -> u32 {
        self.words[3] += 1;
        self.words[3] - 1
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
        self.ty(21, &[bits, is_signed.into()])
    }

    pub fn constant(&mut self, ty: u32, words: &[u32]) -> u32 {
        self.value(43, ty, words)
    }

    /// An `OpSpecConstantOp`.
    pub fn operation(&mut self, ty: u32, opcode: u32, operands: &[u32]) -> u32 {
        self.value(52, ty, &[&[opcode], operands].concat())
    }

    pub fn name(&mut self, id: u32, name: &str) {
        let bytes = [name.as_bytes(), &[0; 4]].concat();
        let words = bytes.chunks_exact(4).map(|four| u32::from_le_bytes(four.try_into().unwrap()));
        self.add(NAME, &[id].into_iter().chain(words).collect::<Vec<_>>());
    }

    pub fn array(&mut self, element: u32, len: u32, stride: u32) -> u32 {
        let id = self.ty(ARRAY, &[element, len]);
        self.add(71, &[id, 6, stride]);
        id
    }

    /// Its members lie `step` bytes apart.
    pub fn structure(&mut self, members: &[u32], step: u32) -> u32 {
        let id = self.ty(STRUCT, members);
        for index in 0..members.len() as u32 {
            self.add(MEMBER_DECORATE, &[id, index, OFFSET, index * step]);
        }
        id
    }

    /// A storage buffer at the next binding.
    pub fn variable(&mut self, ty: u32) -> u32 {
        let pointer = self.ty(32, &[12, ty]);
        let id = self.value(59, pointer, &[12]);
        self.add(71, &[id, 33, self.bindings]);
        self.bindings += 1;
        id
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }
}
