use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(with = pack)]
    color: [u8; 4],
}

fn main() {}
