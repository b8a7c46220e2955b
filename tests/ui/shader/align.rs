use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(shader = "shaders/blocks.glsl")]
struct Placed {
    #[ubo(row_major)]
    view: [[f32; 4]; 4],
    #[ubo(offset = 128)]
    time: f32,
    #[ubo(align = 32)]
    after: f32,
}

fn main() {}
