#version 450
layout(constant_id = 3) const int N = 1;
layout(constant_id = 4) const int M = 4;

struct Light { vec3 color; float power; };

layout(set = 1, binding = 2) uniform Lights { float ambient; Light lights[N]; };
layout(set = 0, binding = 0) uniform Middle { vec4 taps[M]; float after; };
layout(set = 0, binding = 2) uniform Computed { vec4 taps[M * 2]; float after; } computed;
layout(set = 0, binding = 3) uniform Last { vec4 taps[N * 2 + 1]; } last;
layout(set = 0, binding = 1) buffer Layer { float depth; } layers[3];

void main() { layers[2].depth = ambient + lights[0].power + taps[0].x + after; }
