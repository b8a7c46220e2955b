use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(max = 0)]
    values: Vec<f32>,
}

fn main() {}
