type Points = Vec<[f32; 4]>;

#[derive(ubo_core::StorageBlock)]
struct Cloud {
    points: Points,
}

#[derive(ubo_core::StorageBlock)]
struct Sky {
    clouds: [Cloud; 2],
}

fn main() {}
