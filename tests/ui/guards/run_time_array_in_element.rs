use ubo_core::__private::{Marked, Natural, RunTime, Via};

#[derive(ubo_core::StorageBlock)]
struct Block {
    first: Marked<Vec<f32>, Via<Vec<f32>, RunTime<Natural>>>,
    last: Vec<f32>,
}

fn main() {}
