use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(len_of = values)]
    count: u32,
    values: Vec<f32>,
}

fn main() {}
