use ubo_core::{UniformBlock, field};

#[derive(UniformBlock)]
struct Block {
    scale: f32,
    eye: glam::Vec3,
    #[ubo(via = [f32; 2])]
    pair: (f32, f32),
    #[ubo(skip)]
    note: String,
}

fn main() {
    field!(Block, pair[0]);
}
