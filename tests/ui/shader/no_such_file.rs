use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(shader = "shaders/absent.glsl")]
struct Block {
    x: f32,
}

fn main() {}
