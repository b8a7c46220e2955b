use ubo_core::{Layout, StorageBlock, UniformBlock};

#[derive(UniformBlock, StorageBlock)]
struct Block {
    #[ubo(array)]
    x: [f32; 2],
}

fn main() {
    let block = Block::read_std140(&[]).unwrap();
    block.write_std140(&mut block.to_std140()).unwrap();
    Layout::<Block>::std140();
}
