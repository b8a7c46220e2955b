use ubo_core::{AsGlsl, UniformBlock};

#[derive(AsGlsl)]
struct Pair(f32, f32);

#[derive(UniformBlock)]
struct Block {
    pair: Pair,
}

fn main() {}
