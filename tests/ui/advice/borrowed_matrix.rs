use ubo_core::{Layout, UniformBlock};

#[derive(UniformBlock)]
struct Block {
    view: &'static glam::Mat4,
}

fn main() {
    let block = Block::read_std140(&[]).unwrap();
    block.write_std140(&mut block.to_std140()).unwrap();
    Layout::<Block>::std140();
}
