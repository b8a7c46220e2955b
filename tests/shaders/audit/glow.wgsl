struct Filter { color: vec3f, strength: f32 }
@group(0) @binding(0) var<uniform> args: Filter;
