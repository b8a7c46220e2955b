use ubo_core::MatchesShader;

#[repr(C)]
#[derive(MatchesShader)]
#[ubo(shader = "shaders/padded.glsl")]
struct Blur {
    weights: [[f32; 4]; 3],
    turn: glam::Mat3A,
}

fn main() {}
