#[derive(ubo_core::StorageBlock)]
struct Draw {
    #[ubo(narrow)]
    gain: f32,
}

fn main() {}
