#[derive(ubo_core::GlslStruct)]
struct Range {
    near: f32,
    far: f32,
}

#[derive(ubo_core::UniformBlock)]
#[ubo(layout = "wgsl")]
struct Camera {
    time: f32,
    range: Range,
}

fn main() {}
