#version 450
layout(set = 0, binding = 0) uniform Grade { float lift, gamma, gain; };
layout(set = 0, binding = 1) buffer Seen { float seen[]; };

void main() { seen[0] = gain; }
