alias Color = vec3f;
const COUNT = 2;
override gamma: f32 = 2.2;

struct Light { color: Color, power: f32 }
struct Scene { view: mat3x2f, depth: f32, lights: array<Light, COUNT * 2>, @size(32) fog: f32, @align(64) near: f32 }
struct Counters { hits: atomic<u32>, taps: array<f32> }
struct Draw { tint: vec3f, turn: mat2x2f, gain: f32 }

@group(0) @binding(0) var<uniform> scene: Scene;
@group(1) @binding(0) var<uniform> model: mat4x4f;
@group(1) @binding(1) var<storage> weights: array<f32>;
@group(2) @binding(5) var<storage, read_write> counters: Counters;
var<immediate> draw: Draw;

// A function that fails validation does no harm.
fn wrong() -> f32 { }
