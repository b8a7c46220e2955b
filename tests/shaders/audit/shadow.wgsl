#include "lib/camera.wgsl"
@group(0) @binding(0) var<uniform> from_light: Camera;
@vertex fn place() {}
