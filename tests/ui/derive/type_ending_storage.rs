use ubo_core::StorageBlock;

#[derive(StorageBlock)]
struct Block {
    values: Vec<u8>,
}

fn main() {}
