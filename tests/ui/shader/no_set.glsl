#version 450
layout(binding = 0) uniform Fog { vec4 color; };
