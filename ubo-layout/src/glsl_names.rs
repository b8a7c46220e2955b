//! Takes apart the names of GLSL's built-in types, which are made of regular pieces.
//!
//! The reader asks whether a name is a type, and the writer of declarations asks whether a name is
//! reserved. Their answers differ for a few words, so this file only splits a name, and each caller
//! says which pieces it accepts.

/// The columns and rows that `name` gives a vector or a matrix: `vec3` is `(1, 3)`, `mat4` is
/// `(4, 4)`, and `mat2x3` is `(2, 3)`. The prefix for the scalar, such as the `i` of `ivec3`, must
/// be off already.
pub fn glsl_dimensions(name: &str) -> Option<(u8, u8)> {
    let (columns, rows) = match *name.as_bytes() {
        [b'v', b'e', b'c', rows @ b'2'..=b'4'] => (b'1', rows),
        [b'm', b'a', b't', size @ b'2'..=b'4'] => (size, size),
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => (columns, rows),
        _ => return None,
    };
    Some((columns - b'0', rows - b'0'))
}

/// The shape in a name that is built like a sampler's or an image's: the `2D` of `usampler2DArray`.
/// The shape may be any text.
pub fn opaque_shape(name: &str) -> Option<&str> {
    let shape = ["", "i", "u"].iter().find_map(|prefix| {
        let name = name.strip_prefix(prefix)?;
        name.strip_prefix("sampler").or(name.strip_prefix("image"))
    })?;
    let shape = shape.strip_suffix("Shadow").unwrap_or(shape);
    Some(shape.strip_suffix("Array").unwrap_or(shape))
}

/// Whether `name` is a sampler or an image type. A few blends of the pieces that GLSL lacks, such
/// as `image3DShadow`, pass too.
pub fn is_opaque_type(name: &str) -> bool {
    matches!(opaque_shape(name), Some("1D" | "2D" | "3D" | "Cube" | "2DRect" | "2DMS" | "Buffer"))
}
