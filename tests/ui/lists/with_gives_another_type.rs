use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(via = u32, with = |n| *n)]
    value: u8,
}

fn main() {}
