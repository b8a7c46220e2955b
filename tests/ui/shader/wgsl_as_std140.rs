#[derive(ubo_core::UniformBlock)]
#[ubo(shader = "shaders/sprite.wgsl", backends = "primary")]
struct Sprite {
    transform: glam::Affine2,
    tint: glam::Vec3,
    depth: f32,
}

fn main() {}
