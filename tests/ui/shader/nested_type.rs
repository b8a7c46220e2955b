use ubo_core::{GlslStruct, UniformBlock};

#[derive(GlslStruct)]
struct Light {
    position: [f32; 3],
    radius: u32,
}

#[derive(UniformBlock)]
#[ubo(shader = "shaders/blocks.glsl")]
struct Lights {
    lights: [Light; 4],
}

fn main() {}
