//! The numbers that the specification gives to instructions and storage classes.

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
    /// These three are from `SPV_ARM_graph`.
    pub const GRAPH_ENTRY_POINT: u32 = 4182;
    pub const GRAPH: u32 = 4183;
    pub const GRAPH_END: u32 = 4186;
    pub const FUNCTION_END: u32 = 56;
    pub const FUNCTION_CALL: u32 = 57;
    pub const VARIABLE: u32 = 59;
    pub const LOAD: u32 = 61;
    pub const STORE: u32 = 62;
    pub const ACCESS_CHAIN: u32 = 65;
    pub const IN_BOUNDS_ACCESS_CHAIN: u32 = 66;
    pub const POINTER_ACCESS_CHAIN: u32 = 67;
    pub const DECORATE: u32 = 71;
    pub const MEMBER_DECORATE: u32 = 72;
    pub const GROUP_DECORATE: u32 = 74;
    pub const GROUP_MEMBER_DECORATE: u32 = 75;
    pub const VECTOR_SHUFFLE: u32 = 79;
    pub const COMPOSITE_EXTRACT: u32 = 81;
    pub const COMPOSITE_INSERT: u32 = 82;
    pub const POINTER_TO_INTEGER: u32 = 117;
    pub const INTEGER_TO_POINTER: u32 = 120;
    pub const BITCAST: u32 = 124;
    pub const ADD: u32 = 128;
    pub const SUBTRACT: u32 = 130;
    pub const MULTIPLY: u32 = 132;
    pub const TYPE_UNTYPED_POINTER: u32 = 4417;
    pub const UNTYPED_VARIABLE: u32 = 4418;
    /// Also `OpFunctionParameter`, `OpCopyObject`, `OpSelect` and `OpPhi`.
    pub const MAY_GIVE_POINTERS: [u32; 7] =
        [LOAD, FUNCTION_CALL, COMPOSITE_EXTRACT, 55, 83, 169, 245];
}

/// Storage classes (section 3.7).
pub(crate) mod class {
    pub const UNIFORM: u32 = 2;
    pub const PUSH_CONSTANT: u32 = 9;
    pub const STORAGE_BUFFER: u32 = 12;
    pub const SHADER_RECORD: u32 = 5343;
    pub const PHYSICAL: u32 = 5349;
}
