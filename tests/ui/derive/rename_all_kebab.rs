use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(rename_all = "kebab-case")]
struct Block {
    a: f32,
}

fn main() {}
