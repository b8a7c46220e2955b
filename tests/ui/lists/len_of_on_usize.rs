use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(len_of = lights)]
    count: usize,
    #[ubo(max = 2)]
    lights: Vec<f32>,
}

fn main() {}
