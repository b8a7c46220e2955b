//! The specification's numbers for what the tests assemble or edit. They are written out again
//! here, so that a wrong number in the reader fails a test.

pub const MAGIC_NUMBER: u32 = 0x0723_0203;
pub const VERSION_1_0: u32 = 0x1_0000;
pub const VERSION_1_6: u32 = 0x1_0600;
pub const HEADER_WORDS: usize = 5;
/// The index of the header's word that is greater than every id.
pub const BOUND_WORD: usize = 3;

pub const CAPABILITY_LINKAGE: u32 = 5;
pub const ADDRESSING_LOGICAL: u32 = 0;
pub const MEMORY_MODEL_GLSL450: u32 = 1;
pub const MEMORY_MODEL_VULKAN: u32 = 3;
pub const CLASS_STORAGE_BUFFER: u32 = 12;

pub mod decoration {
    pub const ARRAY_STRIDE: u32 = 6;
    pub const BINDING: u32 = 33;
    pub const OFFSET: u32 = 35;
}

pub mod op {
    pub const NAME: u32 = 5;
    pub const MEMORY_MODEL: u32 = 14;
    pub const CAPABILITY: u32 = 17;
    pub const TYPE_INT: u32 = 21;
    pub const TYPE_FLOAT: u32 = 22;
    pub const TYPE_VECTOR: u32 = 23;
    pub const TYPE_ARRAY: u32 = 28;
    pub const TYPE_STRUCT: u32 = 30;
    pub const TYPE_POINTER: u32 = 32;
    pub const CONSTANT: u32 = 43;
    pub const SPEC_CONSTANT_COMPOSITE: u32 = 51;
    pub const SPEC_CONSTANT_OP: u32 = 52;
    pub const VARIABLE: u32 = 59;
    pub const DECORATE: u32 = 71;
    pub const MEMBER_DECORATE: u32 = 72;
    pub const COMPOSITE_EXTRACT: u32 = 81;
    pub const COMPOSITE_INSERT: u32 = 82;
    pub const CONVERT_F_TO_S: u32 = 110;
    pub const I_ADD: u32 = 128;
    pub const I_MUL: u32 = 132;
    pub const U_DIV: u32 = 134;
    pub const S_DIV: u32 = 135;
    pub const U_MOD: u32 = 137;
    pub const S_REM: u32 = 138;
    pub const S_MOD: u32 = 139;
    pub const U_GREATER_THAN: u32 = 172;
    pub const S_GREATER_THAN: u32 = 173;
    pub const U_GREATER_THAN_EQUAL: u32 = 174;
    pub const S_GREATER_THAN_EQUAL: u32 = 175;
    pub const U_LESS_THAN: u32 = 176;
    pub const S_LESS_THAN: u32 = 177;
    pub const U_LESS_THAN_EQUAL: u32 = 178;
    pub const S_LESS_THAN_EQUAL: u32 = 179;
    pub const SHIFT_RIGHT_LOGICAL: u32 = 194;
    pub const SHIFT_RIGHT_ARITHMETIC: u32 = 195;
    pub const SHIFT_LEFT_LOGICAL: u32 = 196;
    pub const GRAPH_ENTRY_POINT_ARM: u32 = 4182;
    pub const GRAPH_ARM: u32 = 4183;
    pub const GRAPH_END_ARM: u32 = 4186;
}
