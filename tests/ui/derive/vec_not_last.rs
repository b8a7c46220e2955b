use ubo_core::StorageBlock;

#[derive(StorageBlock)]
struct Block {
    values: Vec<f32>,
    count: u32,
}

fn main() {}
