use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(write_only)]
struct Block {
    #[ubo(via = u32)]
    x: String,
}

fn main() {}
