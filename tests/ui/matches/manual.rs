// tests/wrong/swapped.rs
#[repr(C)]
#[derive(ubo_core::MatchesShader)]
#[ubo(shader = "$SHADERS/sky.wgsl")]
struct Camera {
    view: [f32; 16],
    exposure: f32,
    eye: [f32; 3],
}

fn main() {}
