use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(shader = "shaders/blocks.glsl")]
struct Fog {
    #[ubo(array)]
    weights: [f32; 3],
    #[ubo(rename = "fogColor")]
    color: [f32; 3],
}

fn main() {}
