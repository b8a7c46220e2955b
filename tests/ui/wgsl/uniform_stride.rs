#[derive(ubo_core::UniformBlock)]
#[ubo(layout = "wgsl")]
struct Blur {
    taps: [f32; 8],
}

fn main() {}
