// shaders/types.wgsl
struct Wind { direction: vec3f, speed: f32 }
