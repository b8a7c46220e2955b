#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(constant_id = 0) const int N = 2;
layout(constant_id = 1) const bool IS_ON = false;
layout(constant_id = 2) const uint8_t BYTE = uint8_t(200);
layout(constant_id = 3) const int64_t LONG = 5000000000l;
layout(constant_id = 4) const int16_t SHORT = int16_t(-7);
layout(constant_id = 5) const int M = 3;
layout(local_size_x_id = 6) in;

const ivec2 DOUBLED = ivec2(N, M) * 2;
const ivec3 TURNED = ivec3(N, M, 4).zyx;

layout(set = 0, binding = 1) buffer Wrapped { float wrapped[int(BYTE + uint8_t(100))]; };
layout(set = 0, binding = 2) buffer Divided { float divided[int(LONG / 1000000000l)]; };
layout(set = 0, binding = 3) buffer Shifted { float shifted[int(LONG >> 31)]; };
layout(set = 0, binding = 4) buffer Widened { float widened[int(SHORT) + 10]; };
layout(set = 0, binding = 5) buffer Equal { float same[IS_ON == (N > 0) ? 8 : 9]; };
layout(set = 0, binding = 6) buffer Doubled { float doubled[DOUBLED.y]; };
layout(set = 0, binding = 7) buffer Turned { float turned[TURNED.z]; };
layout(set = 0, binding = 8) buffer Group { float group[gl_WorkGroupSize.x * 2]; };
layout(set = 0, binding = 9) buffer Shared { float share[12 / N]; };
layout(set = 0, binding = 0) buffer Seen { int seen[]; };

void main() {
    seen[0] = wrapped.length();
    seen[1] = divided.length();
    seen[2] = shifted.length();
    seen[3] = widened.length();
    seen[4] = same.length();
    seen[5] = doubled.length();
    seen[6] = turned.length();
    seen[7] = int(group.length());
    seen[8] = share.length();
}
