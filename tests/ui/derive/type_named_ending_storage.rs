use ubo_core::StorageBlock;

#[derive(StorageBlock)]
struct Block {
    value: Option<f32>,
}

fn main() {}
