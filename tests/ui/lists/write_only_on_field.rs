use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(write_only)]
    x: f32,
}

fn main() {}
