#[derive(ubo_core::UniformBlock)]
#[ubo(shader = "shaders/vulkan.glsl")]
struct Draw {
    id: u32,
}

fn main() {}
