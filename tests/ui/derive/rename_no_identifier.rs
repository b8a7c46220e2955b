use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block {
    #[ubo(rename = "2 fast")]
    a: f32,
}

fn main() {}
