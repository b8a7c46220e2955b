use ubo_core::{Block, Elements, Layout};

#[derive(ubo_core::UniformBlock)]
struct Sprite {
    m: glam::Mat2,
    x: f32,
}

#[derive(ubo_core::StorageBlock)]
struct Samples {
    values: Vec<f32>,
}

#[derive(ubo_core::StorageBlock)]
struct Point {
    at: glam::Vec2,
}

fn main() {
    let _ = Sprite { m: glam::Mat2::ZERO, x: 1.0 }.to_fixed_vec();
    let _ = Layout::<Samples>::fixed();
    let _ = [Point { at: glam::Vec2::ZERO }].to_fixed_vec();
}
