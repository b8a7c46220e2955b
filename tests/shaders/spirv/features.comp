#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require

struct Vertex { vec3 position; vec3 normal; vec2 uv; };
struct Tagged { uint64_t tag; float weight; };

layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; float weight; };

layout(push_constant) uniform Push { layout(offset = 16) float w[5]; float gain; Node first; };
layout(std430, set = 0, binding = 0) uniform Small {
    float16_t a;
    uint8_t b;
    float c;
    i16vec3 d;
    f16mat2x3 e;
    int8_t f[3];
    int64_t g;
};
layout(scalar, set = 0, binding = 1) buffer Mesh { Tagged one; float after; Tagged two[2]; float last; Vertex vertices[]; };
layout(set = 0, binding = 2) buffer Falling { layout(offset = 16) vec4 high; layout(offset = 0) vec4 low; };
layout(set = 0, binding = 3) buffer Seen { float seen[]; };

void main() {
    float all[] = {
        w[4], gain, first.weight, first.next.weight,
        float(a), float(b), c, float(d.z), float(e[1][2]), float(f[2]), float(g >> 32),
        float(one.tag >> 32), after, two[1].weight, last, vertices[1].normal.y, vertices[2].uv.y, float(vertices.length()),
        high.x, low.x,
    };
    for (int index = 0; index < all.length(); index++) seen[index] = all[index];
}
