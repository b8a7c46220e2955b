// shaders/taps.wgsl
#ifndef N
#define N 4
#endif
struct Taps { taps: array<vec4f, #{N}> }
@group(0) @binding(0) var<uniform> blur: Taps;
