use ubo_core::MatchesShader;

#[repr(C)]
#[derive(MatchesShader)]
#[ubo(shader = "shaders/padded.glsl")]
struct Loose {
    gain: f32,
}

fn main() {}
