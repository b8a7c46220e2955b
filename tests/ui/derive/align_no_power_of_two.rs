use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(align = 24)]
    a: f32,
}

fn main() {}
