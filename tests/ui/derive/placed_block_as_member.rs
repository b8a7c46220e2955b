use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Inner {
    #[ubo(align = 32)]
    a: f32,
}

#[derive(UniformBlock)]
struct Block {
    inner: Inner,
}

fn main() {}
