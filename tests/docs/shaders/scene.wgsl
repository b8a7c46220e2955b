// shaders/scene.wgsl
struct Camera { view: mat4x4f, exposure: f32, eye: vec3f }
struct Lamp { position: vec3f, color: vec3f }
struct Lamps { count: u32, lamps: array<Lamp> }

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<storage> lighting: Lamps;
