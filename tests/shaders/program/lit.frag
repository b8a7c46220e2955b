#version 430
struct Light { vec3 position; float radius; };
layout(std140, binding = 2) uniform Camera { mat4 view; vec3 eye; };
buffer Lights { uvec2 counts; Light lights[]; };
layout(std140) buffer Weights { float weights[]; };
