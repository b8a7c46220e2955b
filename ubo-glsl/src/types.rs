//! The names of GLSL's built-in types.

use crate::Struct;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Scalar {
    Float,
    Double,
    Int,
    Uint,
    Bool,
    Int64,
    Uint64,
}

/// Each scalar's name, and what its vectors' names start with. The first is the usual spelling.
const SPELLINGS: [(Scalar, &str, &str); 11] = [
    (Scalar::Float, "float", ""),
    (Scalar::Double, "double", "d"),
    (Scalar::Int, "int", "i"),
    (Scalar::Uint, "uint", "u"),
    (Scalar::Bool, "bool", "b"),
    (Scalar::Int64, "int64_t", "i64"),
    (Scalar::Uint64, "uint64_t", "u64"),
    (Scalar::Float, "float32_t", "f32"),
    (Scalar::Double, "float64_t", "f64"),
    (Scalar::Int, "int32_t", "i32"),
    (Scalar::Uint, "uint32_t", "u32"),
];

const NARROW: [(&str, &str); 6] = [
    ("float16_t", "f16"),
    ("bfloat16_t", "bf16"),
    ("int16_t", "i16"),
    ("uint16_t", "u16"),
    ("int8_t", "i8"),
    ("uint8_t", "u8"),
];

/// The type under all array levels.
#[derive(Clone, Debug)]
pub enum Base {
    /// A vector has one column.
    Basic {
        scalar: Scalar,
        columns: u8,
        rows: u8,
    },
    /// A sampler or an image, which in a block is a bindless handle of 64 bits.
    Handle(Rc<str>),
    Struct(Rc<Struct>),
}

/// The columns and rows of `name`, if it is that scalar, or a vector or matrix with that prefix.
fn size(name: &str, scalar: &str, prefix: &str, has_matrices: bool) -> Option<(u8, u8)> {
    if name == scalar {
        return Some((1, 1));
    }
    let (columns, rows) = match *name.strip_prefix(prefix)?.as_bytes() {
        [b'v', b'e', b'c', rows @ b'2'..=b'4'] => (b'1', rows),
        [b'm', b'a', b't', size @ b'2'..=b'4'] if has_matrices => (size, size),
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] if has_matrices => {
            (columns, rows)
        }
        _ => return None,
    };
    Some((columns - b'0', rows - b'0'))
}

impl Base {
    pub(crate) fn built_in(name: &str) -> Option<Base> {
        let basic = SPELLINGS.into_iter().find_map(|(scalar, word, prefix)| {
            let (columns, rows) =
                size(name, word, prefix, matches!(scalar, Scalar::Float | Scalar::Double))?;
            Some(Base::Basic { scalar, columns, rows })
        });
        basic.or_else(|| is_opaque(name).then(|| Base::Handle(name.into())))
    }

    pub fn name(&self) -> String {
        let (scalar, columns, rows) = match *self {
            Base::Struct(ref declared) => return declared.name.to_string(),
            Base::Handle(ref name) => return name.to_string(),
            Base::Basic { scalar, columns, rows } => (scalar, columns, rows),
        };
        let (_, word, prefix) =
            SPELLINGS.into_iter().find(|(own, ..)| *own == scalar).unwrap_or(SPELLINGS[0]);
        match (columns, rows) {
            (1, 1) => word.into(),
            (1, _) => format!("{prefix}vec{rows}"),
            _ if columns == rows => format!("{prefix}mat{rows}"),
            _ => format!("{prefix}mat{columns}x{rows}"),
        }
    }
}

/// Whether `name` is one of the 8-bit and 16-bit types that extensions add.
pub(crate) fn is_narrow(name: &str) -> bool {
    NARROW.into_iter().any(|(word, prefix)| size(name, word, prefix, prefix == "f16").is_some())
}

fn is_opaque(name: &str) -> bool {
    let name =
        name.strip_prefix(['i', 'u']).filter(|rest| !rest.starts_with("mage")).unwrap_or(name);
    name.strip_prefix("sampler").or(name.strip_prefix("image")).is_some_and(|shape| {
        let shape = shape.strip_suffix("Shadow").unwrap_or(shape);
        let shape = shape.strip_suffix("Array").unwrap_or(shape);
        matches!(shape, "1D" | "2D" | "3D" | "Cube" | "2DRect" | "2DMS" | "Buffer")
    })
}
