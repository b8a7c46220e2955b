//! The names of GLSL's built-in types.

use crate::{Base, Scalar};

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

pub(super) fn built_in(name: &str) -> Option<Base> {
    let basic = Scalar::SPELLINGS.into_iter().find_map(|(scalar, word, prefix)| {
        let (columns, rows) = size(name, word, prefix, scalar.has_matrices())?;
        Some(Base::Basic { scalar, columns, rows })
    });
    basic.or_else(|| is_opaque(name).then(|| Base::Handle(name.into())))
}

/// Whether `name` is one of the small float types that Rust has no counterpart of.
pub(super) fn is_exotic(name: &str) -> bool {
    let types = [("bfloat16_t", "bf16"), ("floate5m2_t", "fe5m2"), ("floate4m3_t", "fe4m3")];
    types.into_iter().any(|(word, prefix)| size(name, word, prefix, false).is_some())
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
