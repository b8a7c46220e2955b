use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(max = 8)]
    values: [f32; 8],
}

fn main() {}
