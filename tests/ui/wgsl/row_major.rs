#[derive(ubo_core::UniformBlock)]
#[ubo(layout = "wgsl")]
struct Camera {
    #[ubo(row_major)]
    view: glam::Mat4,
}

fn main() {}
