//! Scalars, and the names of layouts.

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Scalar {
    Float,
    Double,
    Int,
    Uint,
    Bool,
    Int64,
    Uint64,
    Float16,
    Int8,
    Uint8,
    Int16,
    Uint16,
}

impl Scalar {
    /// Each one's name in GLSL, and what its vectors' names start with. The first is the usual spelling.
    pub const SPELLINGS: [(Scalar, &str, &str); 16] = [
        (Scalar::Float, "float", ""),
        (Scalar::Double, "double", "d"),
        (Scalar::Int, "int", "i"),
        (Scalar::Uint, "uint", "u"),
        (Scalar::Bool, "bool", "b"),
        (Scalar::Int64, "int64_t", "i64"),
        (Scalar::Uint64, "uint64_t", "u64"),
        (Scalar::Float16, "float16_t", "f16"),
        (Scalar::Int8, "int8_t", "i8"),
        (Scalar::Uint8, "uint8_t", "u8"),
        (Scalar::Int16, "int16_t", "i16"),
        (Scalar::Uint16, "uint16_t", "u16"),
        (Scalar::Float, "float32_t", "f32"),
        (Scalar::Double, "float64_t", "f64"),
        (Scalar::Int, "int32_t", "i32"),
        (Scalar::Uint, "uint32_t", "u32"),
    ];

    /// Bytes in a block.
    pub fn size(self) -> usize {
        match self {
            Scalar::Int8 | Scalar::Uint8 => 1,
            Scalar::Float16 | Scalar::Int16 | Scalar::Uint16 => 2,
            Scalar::Float | Scalar::Int | Scalar::Uint | Scalar::Bool => 4,
            Scalar::Double | Scalar::Int64 | Scalar::Uint64 => 8,
        }
    }

    pub fn has_matrices(self) -> bool {
        matches!(self, Scalar::Float | Scalar::Double | Scalar::Float16)
    }

    /// Its name in Rust, which is that in WGSL too.
    pub fn rust_name(self) -> &'static str {
        match self {
            Scalar::Float => "f32",
            Scalar::Double => "f64",
            Scalar::Int => "i32",
            Scalar::Uint => "u32",
            Scalar::Bool => "bool",
            Scalar::Int64 => "i64",
            Scalar::Uint64 => "u64",
            Scalar::Float16 => "f16",
            Scalar::Int8 => "i8",
            Scalar::Uint8 => "u8",
            Scalar::Int16 => "i16",
            Scalar::Uint16 => "u16",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Packing {
    Std140,
    Std430,
    Scalar,
    Wgsl,
    Shared,
    Packed,
}

impl Packing {
    /// As in `#[ubo(layout = "...")]`.
    pub fn word(self) -> &'static str {
        match self {
            Packing::Std140 => "std140",
            Packing::Std430 => "std430",
            Packing::Scalar => "scalar",
            Packing::Wgsl => "wgsl",
            Packing::Shared => "shared",
            Packing::Packed => "packed",
        }
    }

    pub fn is_constant(self) -> bool {
        !matches!(self, Packing::Shared | Packing::Packed)
    }
}
