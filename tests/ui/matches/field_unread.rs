use ubo_core::MatchesShader;

#[repr(C)]
#[derive(MatchesShader)]
#[ubo(shader = "shaders/padded.glsl")]
struct Fade {
    amount: f32,
    speed: f32,
    color: glam::Vec4,
}

fn main() {}
