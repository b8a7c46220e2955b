//! GLSL's scalars, and the vectors and matrices that are made of them.
//!
//! One table gives each scalar's size, its Rust type, and the GLSL name and GL constant (such as
//! `GL_FLOAT_VEC3`, 0x8B51) of each of its vectors and matrices. A [`Basic`] is a scalar with a
//! number of columns and rows: `mat2x3` is `Float`, 2 and 3. It converts to and from those names
//! and constants.

use crate::glsl_dimensions;

/// The bytes of one scalar in a block.
#[derive(Clone, Copy)]
pub enum Width {
    One = 1,
    Two = 2,
    Four = 4,
    Eight = 8,
}

/// A type's name in GLSL, and GL's constant for it.
type GlSpelling = (&'static str, u32);

/// One scalar's row of the table below.
struct ScalarFacts {
    width: Width,
    rust_name: &'static str,
    /// The scalar itself, then its vectors.
    vectors: [GlSpelling; 4],
    /// The matrices, if the scalar has any, at `[columns - 2][rows - 2]`.
    matrices: Option<[[GlSpelling; 3]; 3]>,
}

/// Declares [`Scalar`] and its [`ScalarFacts`] from one table.
macro_rules! scalars {
    ($($scalar:ident: $rust:ty, $width:ident, $vectors:expr, $matrices:expr;)+) => {
        /// A GLSL scalar type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Scalar {
            $($scalar),+
        }

        impl Scalar {
            /// Every variant, each at the index that `as usize` gives.
            pub const ALL: &[Scalar] = &[$(Scalar::$scalar),+];

            const fn facts(self) -> &'static ScalarFacts {
                match self {
                    $(Scalar::$scalar => const {
                        &ScalarFacts {
                            width: Width::$width,
                            rust_name: stringify!($rust),
                            vectors: $vectors,
                            matrices: $matrices,
                        }
                    }),+
                }
            }
        }
    };
}

scalars! {
    Float: f32, Four,
        [("float", 0x1406), ("vec2", 0x8B50), ("vec3", 0x8B51), ("vec4", 0x8B52)], Some([
        [("mat2", 0x8B5A), ("mat2x3", 0x8B65), ("mat2x4", 0x8B66)],
        [("mat3x2", 0x8B67), ("mat3", 0x8B5B), ("mat3x4", 0x8B68)],
        [("mat4x2", 0x8B69), ("mat4x3", 0x8B6A), ("mat4", 0x8B5C)],
    ]);
    Double: f64, Eight,
        [("double", 0x140A), ("dvec2", 0x8FFC), ("dvec3", 0x8FFD), ("dvec4", 0x8FFE)], Some([
        [("dmat2", 0x8F46), ("dmat2x3", 0x8F49), ("dmat2x4", 0x8F4A)],
        [("dmat3x2", 0x8F4B), ("dmat3", 0x8F47), ("dmat3x4", 0x8F4C)],
        [("dmat4x2", 0x8F4D), ("dmat4x3", 0x8F4E), ("dmat4", 0x8F48)],
    ]);
    Int: i32, Four,
        [("int", 0x1404), ("ivec2", 0x8B53), ("ivec3", 0x8B54), ("ivec4", 0x8B55)], None;
    Uint: u32, Four,
        [("uint", 0x1405), ("uvec2", 0x8DC6), ("uvec3", 0x8DC7), ("uvec4", 0x8DC8)], None;
    Bool: bool, Four,
        [("bool", 0x8B56), ("bvec2", 0x8B57), ("bvec3", 0x8B58), ("bvec4", 0x8B59)], None;
    Int64: i64, Eight,
        [("int64_t", 0x140E), ("i64vec2", 0x8FE9), ("i64vec3", 0x8FEA), ("i64vec4", 0x8FEB)], None;
    Uint64: u64, Eight,
        [("uint64_t", 0x140F), ("u64vec2", 0x8FF5), ("u64vec3", 0x8FF6), ("u64vec4", 0x8FF7)], None;
    Float16: f16, Two,
        [("float16_t", 0x8FF8), ("f16vec2", 0x8FF9), ("f16vec3", 0x8FFA), ("f16vec4", 0x8FFB)],
        Some([
        [("f16mat2", 0x91C5), ("f16mat2x3", 0x91C8), ("f16mat2x4", 0x91C9)],
        [("f16mat3x2", 0x91CA), ("f16mat3", 0x91C6), ("f16mat3x4", 0x91CB)],
        [("f16mat4x2", 0x91CC), ("f16mat4x3", 0x91CD), ("f16mat4", 0x91C7)],
    ]);
    Int8: i8, One,
        [("int8_t", 0x8FE0), ("i8vec2", 0x8FE1), ("i8vec3", 0x8FE2), ("i8vec4", 0x8FE3)], None;
    Uint8: u8, One,
        [("uint8_t", 0x8FEC), ("u8vec2", 0x8FED), ("u8vec3", 0x8FEE), ("u8vec4", 0x8FEF)], None;
    Int16: i16, Two,
        [("int16_t", 0x8FE4), ("i16vec2", 0x8FE5), ("i16vec3", 0x8FE6), ("i16vec4", 0x8FE7)], None;
    Uint16: u16, Two,
        [("uint16_t", 0x8FF0), ("u16vec2", 0x8FF1), ("u16vec3", 0x8FF2), ("u16vec4", 0x8FF3)], None;
}

/// GL's constants for samplers and images. In a block, each is a bindless handle of 64 bits.
const HANDLES: [core::ops::RangeInclusive<u32>; 7] = [
    0x8B5D..=0x8B64, // GL_SAMPLER_1D to GL_SAMPLER_2D_RECT_SHADOW
    0x8D66..=0x8D66, // GL_SAMPLER_EXTERNAL_OES
    0x8DC0..=0x8DC5, // GL_SAMPLER_1D_ARRAY to GL_SAMPLER_CUBE_SHADOW
    0x8DC9..=0x8DD8, // GL_INT_SAMPLER_1D to GL_UNSIGNED_INT_SAMPLER_BUFFER
    0x900C..=0x900F, // GL_SAMPLER_CUBE_MAP_ARRAY to GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY
    0x904C..=0x906C, // GL_IMAGE_1D to GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY
    0x9108..=0x910D, // GL_SAMPLER_2D_MULTISAMPLE to GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY
];

impl Scalar {
    pub const fn width(self) -> Width {
        self.facts().width
    }

    /// The scalar's bytes in a block, where a `bool` takes 4.
    pub const fn size(self) -> usize {
        self.facts().width as usize
    }

    /// The scalar's bytes in Rust, where a `bool` takes 1.
    pub const fn rust_size(self) -> usize {
        if matches!(self, Scalar::Bool) { 1 } else { self.size() }
    }

    pub const fn rust_name(self) -> &'static str {
        self.facts().rust_name
    }

    /// The Rust type as a user's code has to write it, which for `f16` names its crate.
    pub const fn rust_path(self) -> &'static str {
        if matches!(self, Scalar::Float16) { "half::f16" } else { self.rust_name() }
    }

    /// The scalar that has this one's bytes in a block. Only a `bool` differs: it is a `uint`.
    pub const fn as_stored(self) -> Scalar {
        if matches!(self, Scalar::Bool) { Scalar::Uint } else { self }
    }

    /// Whether a field of this scalar needs the option `narrow`.
    pub const fn is_narrow(self) -> bool {
        matches!(self, Scalar::Int8 | Scalar::Uint8 | Scalar::Int16 | Scalar::Uint16)
    }

    pub const fn has_matrices(self) -> bool {
        self.facts().matrices.is_some()
    }
}

/// A scalar (one column of one row), a vector (one column) or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Basic {
    pub scalar: Scalar,
    pub columns: u8,
    pub rows: u8,
}

impl Basic {
    pub const fn new(scalar: Scalar, columns: u8, rows: u8) -> Basic {
        Basic { scalar, columns, rows }
    }

    /// Every scalar, vector and matrix.
    fn all() -> impl Iterator<Item = Basic> {
        Scalar::ALL.iter().flat_map(|&scalar| {
            let vectors = (1..=4).map(move |rows| Basic::new(scalar, 1, rows));
            let matrices = (2..=4).flat_map(move |columns| {
                (2..=4).map(move |rows| Basic::new(scalar, columns, rows))
            });
            vectors.chain(matrices.filter(move |_| scalar.has_matrices()))
        })
    }

    /// The type that GLSL calls `name`, in any of its spellings.
    pub fn from_name(name: &str) -> Option<Basic> {
        // `GL_EXT_shader_explicit_arithmetic_types` gives these scalars a second name, and a second
        // prefix for their vectors and matrices.
        const SIZED: [(Scalar, &str, &str); 4] = [
            (Scalar::Float, "float32_t", "f32"),
            (Scalar::Double, "float64_t", "f64"),
            (Scalar::Int, "int32_t", "i32"),
            (Scalar::Uint, "uint32_t", "u32"),
        ];
        let usual = Scalar::ALL.iter().map(|&scalar| {
            let [(scalar_name, _), (vec2, _), ..] = scalar.facts().vectors;
            (scalar, scalar_name, &vec2[..vec2.len() - "vec2".len()])
        });
        usual.chain(SIZED).find_map(|(scalar, scalar_name, prefix)| {
            let (columns, rows) = match name == scalar_name {
                true => (1, 1),
                false => glsl_dimensions(name.strip_prefix(prefix)?)?,
            };
            let basic = Basic::new(scalar, columns, rows);
            (!basic.is_matrix() || scalar.has_matrices()).then_some(basic)
        })
    }

    /// The type that GL's constant `gl_type` stands for, or `None` if no Rust type has its bytes. A
    /// sampler or an image is a `uint64_t`.
    pub fn from_gl_type(gl_type: u32) -> Option<Basic> {
        if Basic::is_handle(gl_type) {
            return Some(Basic { scalar: Scalar::Uint64, columns: 1, rows: 1 });
        }
        Basic::all().find(|basic| basic.gl_type() == gl_type)
    }

    /// Whether `gl_type` is a sampler or an image.
    pub fn is_handle(gl_type: u32) -> bool {
        HANDLES.iter().any(|handles| handles.contains(&gl_type))
    }

    const fn spelling(self) -> GlSpelling {
        let facts = self.scalar.facts();
        let columns = self.columns as usize;
        let rows = self.rows as usize;
        match &facts.matrices {
            Some(matrices) if columns > 1 => matrices[columns - 2][rows - 2],
            _ => facts.vectors[rows - 1],
        }
    }

    /// The type's name in GLSL.
    pub const fn name(self) -> &'static str {
        self.spelling().0
    }

    /// GL's constant for the type.
    pub const fn gl_type(self) -> u32 {
        self.spelling().1
    }

    pub const fn is_matrix(self) -> bool {
        self.columns > 1
    }

    pub const fn is_bool(self) -> bool {
        matches!(self.scalar, Scalar::Bool)
    }

    /// Bytes of one column in a block.
    pub const fn column_size(self) -> usize {
        self.rows as usize * self.scalar.size()
    }

    /// Bytes of the whole value in Rust, where nothing is padded.
    pub const fn rust_size(self) -> usize {
        self.columns as usize * self.rows as usize * self.scalar.rust_size()
    }

    /// What indexing this type gives, a matrix's column or a vector's scalar, and how many it has.
    pub const fn indexed(self) -> (Basic, usize) {
        match self.is_matrix() {
            true => (Basic { columns: 1, ..self }, self.columns as usize),
            false => (Basic { rows: 1, ..self }, self.rows as usize),
        }
    }

    /// `==`, for constants.
    pub const fn is(self, other: Basic) -> bool {
        self.scalar as u8 == other.scalar as u8
            && self.columns == other.columns
            && self.rows == other.rows
    }
}
