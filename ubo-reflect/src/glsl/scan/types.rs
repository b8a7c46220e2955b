//! Looks up the name of one of GLSL's built-in types, for a member's declaration.
//!
//! A scalar, a vector or a matrix is itself. A sampler or an image in a block is a bindless handle,
//! which takes 64 bits. A few small float types are recognised only so that the error can say why
//! they are not supported.

use ubo_layout::{Basic, is_opaque_type};

use crate::{Declared, Handle};

/// The built-in type called `name`, if there is one that ubo can place.
pub(super) fn built_in(name: &str) -> Option<Declared> {
    let opaque = || is_opaque_type(name).then(|| Declared::handle(Handle::Named(name.into())));
    Basic::from_name(name).map(Declared::basic).or_else(opaque)
}

/// Whether `name` is one of the small float types that Rust has no counterpart of.
pub(super) fn is_exotic(name: &str) -> bool {
    let vector = name.strip_suffix(['2', '3', '4']).and_then(|name| name.strip_suffix("vec"));
    matches!(name, "bfloat16_t" | "floate5m2_t" | "floate4m3_t")
        || matches!(vector, Some("bf16" | "fe5m2" | "fe4m3"))
}
