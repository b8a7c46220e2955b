use ubo_core::MatchesShader;

#[repr(C)]
#[derive(MatchesShader)]
#[ubo(shader = "shaders/padded.wgsl")]
struct Dot {
    at: [f32; 3],
    kind: i32,
    radius: u32,
    _end: [u32; 3],
}

fn main() {}
