layout(std140) uniform Fade {
    float amount;
    vec3 color;
};
layout(std140) uniform Blur {
    float weights[4];
    mat3 turn;
};
uniform Loose {
    float gain;
};
