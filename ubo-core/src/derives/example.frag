#version 330

struct Light { vec3 position; float range; };

layout(std140) uniform Lighting {
    vec3 ambientColor;
    Light lights[MAX_LIGHTS];
};
