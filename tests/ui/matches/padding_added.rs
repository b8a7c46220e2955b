use ubo_core::MatchesShader;

#[repr(C)]
#[derive(MatchesShader)]
#[ubo(shader = "shaders/padded.wgsl")]
struct Dot {
    at: [f32; 3],
    _pad: u32,
    kind: u32,
    radius: f32,
    _end: [u32; 2],
}

fn main() {}
