use ubo_core::MatchesShader;

#[repr(C)]
#[derive(MatchesShader)]
#[ubo(shader = "shaders/padded.wgsl")]
struct Dot {
    at: [f32; 3],
    kind: u32,
    radius: f32,
}

fn main() {}
