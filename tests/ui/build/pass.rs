use ubo_core::{Layout, UniformBlock};

// The shader lacks `extra`, which is no mistake until the std140 offsets are used.
#[derive(UniformBlock)]
#[ubo(allow_inactive, shader = "shaders/blocks.glsl")]
struct Fog {
    extra: f32,
    #[ubo(rename = "fogColor")]
    color: [f32; 3],
    #[ubo(array)]
    weights: [f32; 3],
}

fn main() {
    assert!(Layout::<Fog>::from_info(&Default::default()).is_err());
}
