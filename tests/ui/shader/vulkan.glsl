#version 450
layout(constant_id = 0) const int N = 1;
layout(set = 0, binding = 0) uniform Falling { layout(offset = 16) vec4 a; layout(offset = 0) vec4 b; };
layout(set = 0, binding = 1) uniform Lights { vec4 lights[N]; };
layout(push_constant) uniform Draw { uint id; };
