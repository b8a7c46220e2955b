use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    values: [f32; 1 << 27],
}

fn main() {}
