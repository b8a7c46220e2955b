use ubo_core::MatchesShader;

#[derive(MatchesShader)]
#[ubo(shader = "shaders/padded.glsl")]
struct Fade {
    amount: f32,
    color: glam::Vec4,
}

fn main() {}
