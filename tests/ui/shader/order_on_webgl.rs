use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(layout = "shared", shader = "shaders/webgl.glsl")]
struct Loose {
    y: f32,
    x: f32,
}

fn main() {}
