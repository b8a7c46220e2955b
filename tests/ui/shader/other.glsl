struct Light {
    vec4 position;
};
layout(std140) uniform Lights {
    Light lights[4];
};
layout(std140) uniform Sun {
    Light sun;
};
