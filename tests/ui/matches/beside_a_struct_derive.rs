use ubo_core::{GlslStruct, MatchesShader};

#[repr(C)]
#[derive(GlslStruct, MatchesShader)]
struct Fade {
    amount: f32,
    color: glam::Vec4,
}

fn main() {}
