#version 430
layout(std140) uniform Taps { vec4 weights[TAPS]; };
void main() {}
