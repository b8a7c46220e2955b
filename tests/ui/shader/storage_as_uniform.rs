use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(shader = "shaders/blocks.glsl")]
struct Items {
    count: u32,
}

fn main() {}
