use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(layout = "packed")]
struct Block {
    a: f32,
}

const _: usize = Block::STD140_SIZE;

fn main() {}
