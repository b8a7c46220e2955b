#[derive(ubo_core::StorageBlock)]
#[ubo(layout = "wgsl")]
struct Camera {
    #[ubo(size = 8)]
    eye: glam::Vec3,
}

fn main() {}
