#[derive(ubo_core::UniformBlock)]
#[ubo(shader = "shaders/vulkan.glsl", specialize(COUNT = 8))]
struct Lights {
    lights: [glam::Vec4; 8],
}

fn main() {}
