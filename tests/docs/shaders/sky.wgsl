struct Sky { sun: vec3f, tint: vec3f, steps: u32 }

@group(0) @binding(0) var<uniform> sky: Sky;
