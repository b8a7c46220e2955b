use ubo_core::UniformBlock;

#[derive(UniformBlock)]
struct Block<T> {
    a: T,
    #[ubo(offset = 4)]
    b: f32,
}

fn main() {
    println!("{}", Block::<f64>::STD140_SIZE);
}
