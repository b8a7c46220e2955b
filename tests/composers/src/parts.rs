//! What the generators for both composers share.

use fastrand::Rng;

use crate::tree::Define;

pub const FLAGS: [&str; 3] = ["A", "B", "FOG"];
pub const NUMBERS: [&str; 2] = ["N", "COUNT"];

/// Ends each shader. The entry point keeps the block from being stripped.
pub const VARIABLE: &str = "@group(0) @binding(0) var<storage> b: Block;
@compute @workgroup_size(1) fn main() { _ = b.last; }";

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub fn one_in(rng: &mut Rng, count: u32) -> bool {
    rng.u32(..count) == 0
}

/// The host says something of every name, so that no block is refused for an open one.
pub fn defines(rng: &mut Rng) -> Vec<(&'static str, Option<Define>)> {
    let flags =
        [None, Some(Define::Flag(true)), Some(Define::Flag(true)), Some(Define::Flag(false))];
    let flags = FLAGS.map(|name| (name, pick(rng, &flags)));
    let numbers = NUMBERS.map(|name| (name, Some(Define::Number(rng.u32(2..5)))));
    [&flags[..], &numbers].concat()
}

/// A member called `name`, whose type is one of WGSL's, one of `types`, or an array with one of
/// `lengths`.
pub fn member(rng: &mut Rng, name: &str, types: &[String], lengths: &[String]) -> String {
    let own = ["f32", "u32", "vec2f", "vec2<f32>", "vec3f", "vec4<u32>", "mat3x3f", "mat2x2<f32>"];
    let mut ty = match !types.is_empty() && rng.bool() {
        true => pick(rng, types),
        false => pick(rng, &own).into(),
    };
    if one_in(rng, 4) {
        ty = format!("array<{ty}, {}>", pick(rng, lengths));
    }
    let attributes = ["@size(64) ", "@align(16) ", "@align(32) ", "@size(4) "];
    let attribute = if one_in(rng, 12) { pick(rng, &attributes) } else { "" };
    format!("{attribute}{name}: {ty},")
}
