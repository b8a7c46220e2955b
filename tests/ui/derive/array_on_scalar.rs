use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(array)]
    a: f32,
}

fn main() {}
