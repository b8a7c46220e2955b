// shaders/lights.frag
#version 330 core
layout(std140) uniform Lights {
#ifdef SHADOWS
    mat4 shadow;
#endif
    vec4 colors[MAX_LIGHTS];
};
