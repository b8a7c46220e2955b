layout(std140) uniform Fog {
    float density;
#if QUALITY > 1
    float noise;
#endif
};
