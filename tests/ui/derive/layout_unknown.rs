use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(layout = "std430")]
struct Block {
    a: f32,
}

fn main() {}
