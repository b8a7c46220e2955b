use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(shader = "shaders/blocks.glsl")]
struct Fog {
    #[ubo(rename = "fogColor")]
    color: [f32; 4],
    weights: [f32; 5],
}

fn main() {}
