#version 450
layout(set = 0, binding = 0) uniform Frame { float time; };
layout(set = 1, binding = 0) uniform Material { vec4 color; uint kind; };

void main() {}
