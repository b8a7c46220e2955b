use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    a: f32,
    #[ubo(skip, array)]
    b: f32,
}

fn main() {}
