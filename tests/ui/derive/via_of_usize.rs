#[derive(ubo_core::UniformBlock)]
struct Block {
    #[ubo(via = i32)]
    count: usize,
}

fn main() {}
