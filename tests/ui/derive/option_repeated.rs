use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(binding = 1, binding = 2)]
struct Block {
    a: f32,
}

fn main() {}
