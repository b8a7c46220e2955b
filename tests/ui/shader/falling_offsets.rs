#[derive(ubo_core::UniformBlock)]
#[ubo(shader = "shaders/vulkan.glsl")]
struct Falling {
    a: glam::Vec4,
    b: glam::Vec4,
}

fn main() {}
