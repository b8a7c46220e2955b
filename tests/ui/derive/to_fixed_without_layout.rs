#[derive(ubo_core::UniformBlock)]
struct Sprite {
    m: glam::Mat2,
    x: f32,
}

fn main() {
    let _ = Sprite { m: glam::Mat2::ZERO, x: 1.0 }.to_fixed();
}
