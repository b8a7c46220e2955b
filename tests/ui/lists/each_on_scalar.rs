#[derive(ubo_core::UniformBlock)]
struct Block {
    #[ubo(via = u32, each)]
    id: u8,
}

fn main() {}
