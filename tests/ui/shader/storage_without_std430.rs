use ubo_core::StorageBlock;

#[derive(StorageBlock)]
#[ubo(shader = "shaders/unqualified.glsl")]
struct Items {
    items: Vec<f32>,
}

fn main() {}
