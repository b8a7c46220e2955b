use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(len_of = light)]
    count: u32,
    #[ubo(max = 2)]
    lights: Vec<f32>,
}

fn main() {}
