use ubo_core::{GlslStruct, StorageBlock};

#[derive(GlslStruct)]
struct Light {
    position: [f32; 3],
    radius: f32,
}

#[derive(StorageBlock)]
#[ubo(shader = "shaders/blocks.glsl")]
struct Items {
    count: u32,
    items: [Light; 8],
}

fn main() {}
