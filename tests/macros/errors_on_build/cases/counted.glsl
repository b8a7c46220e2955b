layout(std140) uniform Counted {
    int count;
    float values[4];
};
