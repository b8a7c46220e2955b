use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(shader = "shaders/blocks.glsl")]
struct Placed {
    view: [[f32; 4]; 4],
    #[ubo(offset = 128)]
    time: f32,
    after: f32,
}

fn main() {}
