use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(defines(FOG))]
struct Block {
    x: f32,
}

fn main() {}
