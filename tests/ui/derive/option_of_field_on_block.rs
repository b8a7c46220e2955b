use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(skip)]
struct Block {
    a: f32,
}

fn main() {}
