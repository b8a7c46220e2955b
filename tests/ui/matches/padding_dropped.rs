use ubo_core::MatchesShader;

#[repr(C)]
#[derive(MatchesShader)]
#[ubo(shader = "shaders/padded.glsl")]
struct Fade {
    amount: f32,
    color: [f32; 3],
}

fn main() {}
