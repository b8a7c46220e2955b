#[derive(ubo_core::UniformBlock)]
#[ubo(layout = "wgsl")]
struct Camera {
    time: f32,
}

fn main() {
    use ubo_core::UniformBlock;
    Camera { time: 0.0 }.write_std140(&mut [0; 16]).unwrap();
}
