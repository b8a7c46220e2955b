#version 450
// Tests remove some of the members' names from this module.
struct Light { vec3 at; float radius; };
layout(set = 0, binding = 0) uniform Scene { vec4 base; float near; float far; Light lights[2]; };
layout(set = 0, binding = 1, std140) buffer Wide { float wide[]; };
struct Item { float weight; vec2 size; };
layout(set = 0, binding = 2) buffer Items { Item items[]; };

void main() {}
