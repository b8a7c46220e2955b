#[derive(ubo_core::UniformBlock)]
#[ubo(shader = "shaders/hlsl.spv")]
struct Tight {
    near: f32,
    eye: glam::Vec3,
    #[ubo(array)]
    taps: [[f32; 2]; 2],
}

fn main() {}
