use ubo_core::{GlslStruct, StorageBlock};

#[derive(GlslStruct)]
struct Light {
    position: [f32; 3],
    radius: f32,
}

#[derive(StorageBlock)]
#[ubo(allow_inactive, shader = "shaders/blocks.glsl")]
struct Items {
    extra: [f32; 4],
    count: u32,
    items: Vec<Light>,
}

fn main() {
    Items::read_std430(&[]).ok();
}
