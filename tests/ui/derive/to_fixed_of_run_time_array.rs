type Points = Vec<[f32; 4]>;

#[derive(ubo_core::StorageBlock)]
struct Cloud {
    points: Points,
}

fn main() {
    let _ = Cloud { points: Vec::new() }.to_fixed();
}
