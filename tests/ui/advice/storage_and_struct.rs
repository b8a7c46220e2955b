use ubo_core::{GlslStruct, StorageBlock};

#[derive(StorageBlock, GlslStruct)]
struct Block {
    x: f32,
}

fn main() {}
