use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(shader = "shaders/blocks.glsl")]
struct Fog {
    #[ubo(rename = "fogColor")]
    color: [f32; 3],
    #[ubo(array)]
    weights: [f32; 3],
    density: f32,
}

fn main() {}
