use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(layout = "std420")]
struct Block {
    a: f32,
}

fn main() {}
