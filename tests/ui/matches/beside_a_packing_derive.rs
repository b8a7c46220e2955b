use ubo_core::{MatchesShader, UniformBlock};

#[repr(C)]
#[derive(MatchesShader, UniformBlock)]
struct Fade {
    amount: f32,
    color: glam::Vec4,
}

fn main() {}
