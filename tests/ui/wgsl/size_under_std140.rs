#[derive(ubo_core::UniformBlock)]
struct Camera {
    #[ubo(size = 16)]
    time: f32,
}

fn main() {}
