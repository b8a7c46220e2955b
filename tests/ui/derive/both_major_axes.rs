use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(row_major, column_major)]
    a: [[f32; 2]; 2],
}

fn main() {}
