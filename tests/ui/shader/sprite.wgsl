struct Sprite {
    transform: mat3x2f,
    @size(16) tint: vec3f,
    depth: f32,
}
@group(0) @binding(0) var<uniform> sprite: Sprite;
