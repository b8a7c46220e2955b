//! The numbers of the SPIR-V specification that this reader uses. Each has the specification's name
//! in capitals, so `OpTypeRuntimeArray` is `op::TYPE_RUNTIME_ARRAY`. Section numbers are those of
//! SPIR-V 1.6. A name that ends in `_KHR` or `_ARM` comes from an extension.

/// The words that start a module (section 2.3).
pub(crate) mod header {
    /// The first word, which also shows the byte order.
    pub const MAGIC_NUMBER: u32 = 0x0723_0203;
    /// The index of the word that names the tool which wrote the module.
    pub const GENERATOR: usize = 2;
    /// The index of the word that is greater than every id.
    pub const BOUND: usize = 3;
    /// How many words the header has.
    pub const WORDS: usize = 5;
}

/// The numbers of tools, from Khronos's registry of generators.
pub(crate) mod generator {
    pub const DXC: u32 = 14;
    pub const NAGA: u32 = 28;
    pub const SLANG: u32 = 40;
}

/// Source languages (section 3.2).
pub(crate) mod source_language {
    pub const UNKNOWN: u32 = 0;
    pub const HLSL: u32 = 5;
    pub const SLANG: u32 = 11;
}

/// Storage classes (section 3.7).
pub(crate) mod class {
    pub const UNIFORM: u32 = 2;
    pub const PUSH_CONSTANT: u32 = 9;
    pub const STORAGE_BUFFER: u32 = 12;
    pub const SHADER_RECORD_BUFFER_KHR: u32 = 5343;
    /// The class of the memory behind a buffer address.
    pub const PHYSICAL_STORAGE_BUFFER: u32 = 5349;
}

/// Decorations (section 3.20).
pub(crate) mod decoration {
    pub const SPEC_ID: u32 = 1;
    pub const BLOCK: u32 = 2;
    pub const BUFFER_BLOCK: u32 = 3;
    pub const ROW_MAJOR: u32 = 4;
    pub const COL_MAJOR: u32 = 5;
    pub const ARRAY_STRIDE: u32 = 6;
    pub const MATRIX_STRIDE: u32 = 7;
    pub const BINDING: u32 = 33;
    pub const DESCRIPTOR_SET: u32 = 34;
    pub const OFFSET: u32 = 35;
}

/// The bits of the memory operands of a load or a store.
pub(crate) mod memory_access {
    /// The next operand is the alignment that the access assumes.
    pub const ALIGNED: u32 = 2;
}

/// Capabilities.
pub(crate) mod capability {
    /// The module is a library, so it needs no entry point.
    pub const LINKAGE: u32 = 5;
}

/// Opcodes (section 3.49).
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
    pub const FUNCTION_PARAMETER: u32 = 55;
    pub const FUNCTION_END: u32 = 56;
    pub const FUNCTION_CALL: u32 = 57;
    pub const VARIABLE: u32 = 59;
    pub const LOAD: u32 = 61;
    pub const STORE: u32 = 62;
    pub const ACCESS_CHAIN: u32 = 65;
    pub const IN_BOUNDS_ACCESS_CHAIN: u32 = 66;
    pub const PTR_ACCESS_CHAIN: u32 = 67;
    pub const DECORATE: u32 = 71;
    pub const MEMBER_DECORATE: u32 = 72;
    pub const GROUP_DECORATE: u32 = 74;
    pub const GROUP_MEMBER_DECORATE: u32 = 75;
    pub const VECTOR_SHUFFLE: u32 = 79;
    pub const COMPOSITE_EXTRACT: u32 = 81;
    pub const COMPOSITE_INSERT: u32 = 82;
    pub const COPY_OBJECT: u32 = 83;
    pub const U_CONVERT: u32 = 113;
    pub const S_CONVERT: u32 = 114;
    pub const CONVERT_PTR_TO_U: u32 = 117;
    pub const CONVERT_U_TO_PTR: u32 = 120;
    pub const BITCAST: u32 = 124;
    pub const S_NEGATE: u32 = 126;
    pub const I_ADD: u32 = 128;
    pub const I_SUB: u32 = 130;
    pub const I_MUL: u32 = 132;
    pub const U_DIV: u32 = 134;
    pub const S_DIV: u32 = 135;
    pub const U_MOD: u32 = 137;
    pub const S_REM: u32 = 138;
    pub const S_MOD: u32 = 139;
    pub const LOGICAL_EQUAL: u32 = 164;
    pub const LOGICAL_NOT_EQUAL: u32 = 165;
    pub const LOGICAL_OR: u32 = 166;
    pub const LOGICAL_AND: u32 = 167;
    pub const LOGICAL_NOT: u32 = 168;
    pub const SELECT: u32 = 169;
    pub const I_EQUAL: u32 = 170;
    pub const I_NOT_EQUAL: u32 = 171;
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
    pub const BITWISE_OR: u32 = 197;
    pub const BITWISE_XOR: u32 = 198;
    pub const BITWISE_AND: u32 = 199;
    pub const NOT: u32 = 200;
    pub const PHI: u32 = 245;
    pub const GRAPH_ENTRY_POINT_ARM: u32 = 4182;
    pub const GRAPH_ARM: u32 = 4183;
    pub const GRAPH_END_ARM: u32 = 4186;
    pub const TYPE_UNTYPED_POINTER_KHR: u32 = 4417;
    pub const UNTYPED_VARIABLE_KHR: u32 = 4418;

    /// The instructions whose result may be a pointer that was made elsewhere, so that only its
    /// type tells what it points to.
    pub const MAY_GIVE_POINTERS: [u32; 7] =
        [LOAD, FUNCTION_CALL, COMPOSITE_EXTRACT, FUNCTION_PARAMETER, COPY_OBJECT, SELECT, PHI];
}
