use ubo_core::{GlslStruct, UniformBlock};

#[derive(GlslStruct)]
struct Light {
    radius: f32,
    position: [f32; 3],
}

#[derive(UniformBlock)]
#[ubo(shader = "shaders/blocks.glsl")]
struct Lights {
    lights: [Light; 4],
}

fn main() {}
