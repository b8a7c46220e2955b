layout(std140) uniform Halves {
    float16_t x;
};
