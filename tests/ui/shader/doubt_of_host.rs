use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(shader = "shaders/doubts.glsl")]
struct Fog {
    density: f32,
}

#[derive(UniformBlock)]
#[ubo(name = "Fog", shader = "shaders/doubts.glsl", defines(NOISE), undefined(QUALITY))]
struct Cured {
    density: f32,
    noise: f32,
}

fn main() {}
