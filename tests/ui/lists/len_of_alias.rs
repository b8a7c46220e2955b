use ubo_core::StorageBlock;

type Lights = [f32; 8];

#[derive(StorageBlock)]
struct Block {
    #[ubo(len_of = lights)]
    count: u32,
    lights: Lights,
}

fn main() {}
