#[derive(ubo_core::UniformBlock)]
#[ubo(shader = "shaders/no_set.glsl")]
struct Fog {
    color: glam::Vec4,
}

fn main() {}
