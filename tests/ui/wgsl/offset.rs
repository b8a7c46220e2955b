#[derive(ubo_core::StorageBlock)]
#[ubo(layout = "wgsl")]
struct Camera {
    #[ubo(offset = 16)]
    time: f32,
}

fn main() {}
