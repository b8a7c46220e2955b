#include "lib/camera.wgsl"
@group(0) @binding(0) var<uniform> camera: Camera;
@fragment fn shade() {}
