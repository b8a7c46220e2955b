use ubo_core::UniformBlock;

struct Cache;

#[derive(UniformBlock)]
struct Block {
    a: f32,
    #[ubo(skip)]
    cache: Cache,
}

fn main() {}
