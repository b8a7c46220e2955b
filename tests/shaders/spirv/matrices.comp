#version 450
layout(set = 0, binding = 0) uniform Matrices {
    mat4 square;
    mat4x3 affine;
    layout(row_major) mat4x3 by_rows;
    mat4 bones[2];
    vec4 spot;
    bool is_on;
};
layout(set = 0, binding = 1) buffer Products { vec4 products[]; };

void main() {
    products[0] = square * spot;
    products[1] = vec4(affine * spot, is_on);
    products[2] = vec4(by_rows * spot, 0);
    products[3] = bones[1] * spot;
}
