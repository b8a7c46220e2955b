use ubo_core::UniformBlock;

const COUNT: usize = 0;

#[derive(UniformBlock)]
struct Block {
    values: [f32; COUNT],
}

fn main() {}
