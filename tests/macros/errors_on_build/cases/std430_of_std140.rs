use ubo_core::StorageBlock;

#[derive(StorageBlock)]
#[ubo(layout = "std140")]
struct Block {
    x: f32,
}

fn main() {
    Block { x: 0.0 }.std430_size();
}
