use ubo_core::MatchesShader;

struct Rgb([f32; 3]);

#[repr(C)]
#[derive(MatchesShader)]
#[ubo(shader = "shaders/padded.glsl")]
struct Fade {
    amount: f32,
    _pad: [u32; 3],
    #[ubo(like = [f32; 4])]
    color: Rgb,
}

fn main() {}
