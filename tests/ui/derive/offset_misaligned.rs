use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(offset = 4)]
    a: [f32; 3],
}

fn main() {}
