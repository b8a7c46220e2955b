use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block<T> {
    values: Vec<T>,
}

fn main() {}
