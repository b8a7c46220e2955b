// shaders/fog.frag
#version 330 core
layout(std140) uniform Fog {
    vec3 fogColor;
    float density; // For each metre.
};
