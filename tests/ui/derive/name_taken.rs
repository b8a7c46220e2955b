use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    a: f32,
    #[ubo(rename = "a")]
    b: f32,
}

fn main() {}
