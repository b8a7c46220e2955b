#[derive(ubo_core::StorageBlock)]
#[ubo(push_constant)]
struct Draw {
    id: u32,
}

fn main() {}
