use ubo_core::{UniformBlock, field};

#[derive(UniformBlock)]
struct Block {
    values: [[f32; 4]; 8],
}

fn main() {
    field!(Block, values[..2][0]);
}
