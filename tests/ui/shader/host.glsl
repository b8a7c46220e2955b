layout(std140) uniform Scene {
    float weights[MAX_LIGHTS];
};
