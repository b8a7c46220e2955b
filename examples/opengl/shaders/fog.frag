#version 330 core
#include "light.glsl"

layout(std140) uniform Fog {
    vec3 fogColor;
    float density;
};

layout(std140) uniform Lights {
    uint lightCount;
    Light lights[MAX_LIGHTS];
};

out vec4 pixel;
void main() {
    pixel = vec4(fogColor, density * lights[lightCount - 1u].radius);
}
