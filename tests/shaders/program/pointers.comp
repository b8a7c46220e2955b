#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(buffer_reference, buffer_reference_align = 4) buffer Weight { float weight; };
layout(buffer_reference) buffer Count { uint count; };
layout(buffer_reference, buffer_reference_align = 4) buffer Tight { vec4 color; float glow; };

layout(push_constant) uniform Job {
    Weight weights;
    Count counts;
    Tight tight;
    float taps[int(uint8_t(200) + uint8_t(58)) + int((1ul << 40) >> 40)];
#ifdef DEBUG
    uint step;
#endif
} job;

void main() {
    job.counts[1].count = uint(job.weights[1].weight + job.tight[1].glow + job.taps[2]);
}
