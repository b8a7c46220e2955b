layout(std140) uniform Fog {
    float density;
#ifdef NOISE
    float noise;
#endif
#if QUALITY > 1
    uint steps;
#endif
};
#ifdef GL_ARB_gpu_shader_fp64
#define REAL double
#else
#define REAL float
#endif
layout(std140) uniform Clock {
    REAL time;
};
