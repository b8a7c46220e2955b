use ubo_core::MatchesShader;

#[repr(C)]
#[derive(MatchesShader)]
#[ubo(shader = "shaders/padded.wgsl")]
struct Dot {
    at: [f32; 3],
    radius: f32,
    kind: u32,
    _end: [u32; 3],
}

fn main() {}
