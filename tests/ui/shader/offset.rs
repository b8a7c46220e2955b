use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(shader = "shaders/blocks.glsl")]
struct Placed {
    #[ubo(row_major)]
    view: [[f32; 4]; 4],
    time: f32,
    after: f32,
}

fn main() {}
