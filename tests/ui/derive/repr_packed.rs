use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[repr(C, packed)]
struct Block {
    a: f32,
}

fn main() {}
