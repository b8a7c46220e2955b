use ubo_core::MatchesShader;

#[repr(C)]
#[derive(MatchesShader)]
struct Fade {
    amount: f32,
    #[ubo(skip)]
    color: glam::Vec4,
}

fn main() {}
