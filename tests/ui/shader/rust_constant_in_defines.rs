use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(shader = "shaders/quality.glsl", defines(QUALITY = QUALITY))]
struct Fog {
    density: f32,
}

fn main() {}
