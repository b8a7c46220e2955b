struct Dot {
    at: vec3f,
    kind: u32,
    radius: f32,
}
@group(0) @binding(0) var<storage> dots: array<Dot>;
