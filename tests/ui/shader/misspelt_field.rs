use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(shader = "shaders/blocks.glsl")]
struct Fog {
    fog_color: [f32; 3],
    #[ubo(array)]
    weights: [f32; 3],
}

fn main() {}
