#version 450
layout(set = 0, binding = 0) uniform Camera { mat4 view; };
layout(set = 0, binding = 1) buffer Moved { vec4 moved[]; };

void main() { moved[0] = view * vec4(1, 2, 3, 1); }
