#version 450
struct Light {
    vec3 position;
    float radius;
};
layout(std140, binding = 1) uniform Fog {
    vec3 fogColor;
    float weights[3];
};
layout(std140) uniform Lights {
    Light lights[4];
};
layout(std140) uniform Placed {
    layout(row_major) mat4 view;
    layout(offset = 128) float time;
    float after;
};
uniform Loose {
    float x;
};
layout(std430) buffer Items {
    uint count;
    Light items[];
};
buffer Unqualified {
    float values[];
};
layout(std140) buffer Wide {
    float values[];
};
