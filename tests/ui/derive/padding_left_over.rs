#[derive(ubo_core::UniformBlock)]
struct Fog {
    scale: f32,
    _pad: [f32; 3],
    color: glam::Vec4,
}

fn main() {}
