use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(len_of = lights)]
    count: u32,
    #[ubo(skip)]
    lights: Vec<f32>,
}

fn main() {}
