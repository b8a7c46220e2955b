use ubo_core::{Layout, UniformBlock};

#[derive(UniformBlock)]
#[ubo(bindng = 1)]
struct Block {
    a: u8,
    #[ubo(align = 3)]
    b: f32,
    #[ubo(renam = "x")]
    c: f32,
    d: String,
}

fn main() {
    let block = Block::read_std140(&[]).unwrap();
    block.write_std140(&mut block.to_std140()).unwrap();
    Layout::<Block>::std140();
}
