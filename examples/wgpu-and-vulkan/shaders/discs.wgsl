struct Camera { view: mat3x3f, exposure: f32 }
struct Disc { center: vec2f, radius: f32, color: vec3f }
struct Lamp { color: vec3f, position: vec2f }
struct Lamps { ambient: f32, lamps: array<Lamp> }

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<uniform> disc: Disc;
@group(0) @binding(2) var<storage> lighting: Lamps;

struct Point { @builtin(position) clip: vec4f, @location(0) local: vec2f }

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Point {
    let local = vec2f(vec2u(index & 1, index >> 1)) * 2 - 1;
    let position = camera.view * vec3f(disc.center + disc.radius * local, 1);
    return Point(vec4f(position.xy, 0, 1), local);
}

@fragment
fn shade(point: Point) -> @location(0) vec4f {
    let height = 1 - dot(point.local, point.local);
    if height < 0 { discard; }
    var light = vec3f(lighting.ambient);
    for (var index = 0u; index < arrayLength(&lighting.lamps); index++) {
        let lamp = lighting.lamps[index];
        let to_lamp = normalize(vec3f(lamp.position - disc.center, 2));
        light += lamp.color * max(dot(vec3f(point.local, sqrt(height)), to_lamp), 0);
    }
    return vec4f(camera.exposure * light * disc.color, 1);
}
