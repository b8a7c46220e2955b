use ubo_core::{GlslStruct, Layout, UniformBlock};

#[derive(GlslStruct, UniformBlock)]
struct Block {
    x: f32,
}

fn main() {
    let block = Block::read_std140(&[]).unwrap();
    block.write_std140(&mut block.to_std140()).unwrap();
    Layout::<Block>::std140();
}
