use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(len_of = lights)]
    count: u32,
    lights: [f32; 8],
}

fn main() {}
