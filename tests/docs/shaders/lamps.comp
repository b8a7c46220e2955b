#version 450
layout(constant_id = 0) const int COUNT = 4;
layout(set = 0, binding = 0) uniform Lamps { float gain; vec4 colors[COUNT]; };
void main() {}
