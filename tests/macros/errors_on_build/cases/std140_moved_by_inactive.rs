use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(allow_inactive, shader = "shaders/blocks.glsl")]
struct Fog {
    extra: f32,
    #[ubo(rename = "fogColor")]
    color: [f32; 3],
    #[ubo(array)]
    weights: [f32; 3],
}

fn main() {
    Fog::read_std140(&[]).ok();
}
