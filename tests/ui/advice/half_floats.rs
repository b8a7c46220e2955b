use ubo_core::{Layout, UniformBlock};

#[allow(non_camel_case_types)]
struct f16(u16);

#[derive(UniformBlock)]
struct Block {
    uv: [f16; 2],
}

fn main() {
    let block = Block::read_std140(&[]).unwrap();
    block.write_std140(&mut block.to_std140()).unwrap();
    Layout::<Block>::std140();
}
