use ubo_core::{Block, Elements};

#[derive(ubo_core::StorageBlock)]
#[ubo(layout = "std430")]
struct Trail {
    count: u32,
    points: Vec<[f32; 4]>,
}

fn main() {
    let trails = Trail::read_fixed_vec(&[]).unwrap();
    let _ = (trails.fixed_size(), trails.to_fixed_vec(), trails.write_into(&mut [0_u8; 16][..]));
}
