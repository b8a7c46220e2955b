#[derive(ubo_core::UniformBlock)]
struct Block {
    #[ubo(each)]
    taps: [f32; 8],
}

fn main() {}
