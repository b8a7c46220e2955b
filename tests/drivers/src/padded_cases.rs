//! Random shaders with structs that are padded by hand. That this compiles is a test too: each
//! right struct names its shader.

use std::collections::BTreeMap;

use ubo_core::{Error, ErrorKind, MatchesShader, Schema};

include!(concat!(env!("OUT_DIR"), "/padded.rs"));

pub struct Case {
    pub glsl: &'static str,
    /// The same block, if it is std430.
    pub wgsl: Option<&'static str>,
    /// The path of each scalar, and whether it is a float. Each struct gives them 1, 2, 3 and so
    /// on.
    pub leaves: &'static [(&'static str, bool)],
    /// The right struct, and then the same with one slip each.
    pub variants: &'static [Variant],
}

pub struct Variant {
    slip: &'static str,
    rust: &'static str,
    bytes: fn() -> Vec<u8>,
    pub check: fn(&Schema) -> Result<(), Error>,
}

fn bytes_of<T>(value: &T) -> Vec<u8> {
    // SAFETY: every field is made of 4-byte scalars, so the struct has no uninitialised byte.
    unsafe { std::slice::from_raw_parts(std::ptr::from_ref(value).cast(), size_of::<T>()) }.to_vec()
}

impl Case {
    /// Whether a shader whose block takes `size` bytes gets each value from the bytes of `variant`.
    pub fn is_read_rightly(
        &self,
        variant: &Variant,
        size: usize,
        read: impl Fn(&[u8]) -> Vec<u32>,
    ) -> bool {
        let bits = |(&(_, is_float), n): (_, u16)| {
            if is_float { f32::from(n).to_bits() } else { n.into() }
        };
        let mut bytes = (variant.bytes)();
        bytes.resize(bytes.len().max(size).next_multiple_of(16), 0xEE);
        read(&bytes).into_iter().eq(self.leaves.iter().zip(1_u16..).map(bits))
    }
}

/// How many slips of each kind made a shader read another value.
#[derive(Debug, Default)]
pub struct Harmful(BTreeMap<&'static str, usize>);

impl Harmful {
    /// `read` gives each scalar's bits, as a shader reads them. `schemas` all describe that shader.
    pub fn verify(&mut self, case: &Case, schemas: &[Schema], read: impl Fn(&[u8]) -> Vec<u32>) {
        for variant @ Variant { slip, rust, check, .. } in case.variants {
            let is_harmful = !case.is_read_rightly(variant, schemas[0].size(), &read);
            for outcome in schemas.iter().map(check) {
                let kind = outcome.as_ref().err().map(Error::kind);
                let is_right = match *slip {
                    "twin" => kind.is_none() && !is_harmful,
                    _ => kind == Some(ErrorKind::Mismatch) || !is_harmful,
                };
                assert!(is_right, "{slip}: {outcome:?}\n{}\n{rust}", case.glsl);
            }
            if is_harmful {
                *self.0.entry(slip).or_default() += 1;
            }
        }
    }

    pub fn assert_every_kind(&self) {
        assert_eq!(self.0.len(), 6, "some kind of slip never did harm: {self:?}");
    }
}
