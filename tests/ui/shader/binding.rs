use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(binding = 2, shader = "shaders/blocks.glsl")]
struct Fog {
    #[ubo(rename = "fogColor")]
    color: [f32; 3],
    #[ubo(array)]
    weights: [f32; 3],
}

fn main() {}
