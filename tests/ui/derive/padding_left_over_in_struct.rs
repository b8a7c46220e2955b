#[derive(ubo_core::GlslStruct)]
struct Light {
    radius: f32,
    unused2: glam::Vec3,
}

#[derive(ubo_core::StorageBlock)]
#[ubo(layout = "wgsl")]
struct Lights {
    all: Vec<Light>,
}

fn main() {}
