use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    a: f32,
    #[ubo(offset = 0)]
    b: f32,
    #[ubo(offset = 18)]
    c: f32,
}

fn main() {}
