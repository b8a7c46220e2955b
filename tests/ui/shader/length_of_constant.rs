#[derive(ubo_core::UniformBlock)]
#[ubo(shader = "shaders/vulkan.glsl")]
struct Lights {
    lights: [glam::Vec4; 8],
}

fn main() {}
