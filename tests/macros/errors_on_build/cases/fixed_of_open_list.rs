#[derive(ubo_core::UniformBlock)]
struct Block {
    #[ubo(max = _)]
    taps: Vec<[f32; 4]>,
}

fn main() {
    let _ = ubo_core::Layout::<Block>::fixed();
}
