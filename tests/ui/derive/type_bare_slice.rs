#[derive(ubo_core::StorageBlock)]
struct Indices {
    count: u32,
    all: [u32],
}

fn main() {}
