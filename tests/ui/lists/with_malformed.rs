use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(via = u32, with = "pack")]
    color: [u8; 4],
}

fn main() {}
