use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(layout = "shared")]
struct Block {
    #[ubo(offset = 16)]
    a: f32,
}

fn main() {}
