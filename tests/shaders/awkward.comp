#version 450
#include <light.glsl>
layout(local_size_x = 1) in;

layout(std140, binding = 3) uniform Names {
    // ```
    // panic!("a comment is no doctest")
    // ```
    int type;
    int self;    // "quotes", [brackets] and <angles>
    int fooBar;
    int foo_bar;
    layout(row_major) mat2x3 uMVPMatrix;
    float[2] grid[3];
    Light light;
};

layout(std430) readonly buffer Items { Light items[]; };
layout(row_major) uniform Loose { float a; mat2 b; } loose[2];
layout(std140) uniform Placed { layout(offset = 0) float a; layout(offset = 32) float b[5]; } placed;

void main() {}
