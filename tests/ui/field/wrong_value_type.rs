use ubo_core::{Layout, UniformBlock, field};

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
    Layout::std140().write_field(field!(Block, scale), &1_u32, &mut []).unwrap();
}
