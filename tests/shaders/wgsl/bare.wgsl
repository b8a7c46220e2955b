struct Sun { direction: vec3f }

@group(0) @binding(0) var<uniform> eye: vec3f;
@group(0) @binding(1) var<uniform> sun: Sun;
