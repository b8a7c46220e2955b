use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(layout = "shared")]
struct Block {
    a: f32,
}

fn main() {
    let block = Block { a: 1.0 };
    let _: [u8; 16] = block.to_std140();
    block.write_std140(&mut []).unwrap();
}
