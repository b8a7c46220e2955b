use ubo_core::StorageBlock;

#[derive(StorageBlock)]
#[ubo(layout = "shared")]
struct Block {
    x: f32,
}

fn main() {
    Block::read_std430(&[]).ok();
}
