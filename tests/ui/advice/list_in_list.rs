use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(max = 2)]
    values: Vec<Vec<f32>>,
}

fn main() {}
