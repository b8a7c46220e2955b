use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(len_of = lights, via = u32)]
    count: u8,
    #[ubo(max = 2)]
    lights: Vec<f32>,
}

fn main() {}
