use ubo_core::{GlslStruct, UniformBlock};

const COUNT: usize = 8;

#[derive(GlslStruct)]
struct Light {
    position: [f32; 3],
    radius: f32,
}

#[derive(UniformBlock)]
#[ubo(shader = "shaders/blocks.glsl")]
struct Lights {
    lights: [Light; COUNT],
}

fn main() {}
