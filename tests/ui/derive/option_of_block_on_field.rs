use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(binding = 1)]
    a: f32,
}

fn main() {}
