// shaders/sky.wgsl
struct Camera { view: mat4x4f, eye: vec3f, exposure: f32 }
@group(0) @binding(0) var<uniform> camera: Camera;
