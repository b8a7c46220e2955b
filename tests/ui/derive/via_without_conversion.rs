use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(via = f32)]
    a: String,
}

fn main() {}
