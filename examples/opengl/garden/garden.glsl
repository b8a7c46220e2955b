// The host adds #version, one of VERTEX, FRAGMENT and COMPUTE, one of STALK, GROUND and FLY, and maybe FOG.

struct Light { vec3 position; vec3 color; };
struct Fly { vec3 position; float age; };

layout(std140, binding = 0) uniform Frame {
    mat4 view_projection;
    int light_count;
    Light lights[8];
#ifdef FOG
    vec4 fog;
#endif
};
layout(std140, binding = 1) uniform Skin { int bone_count; mat4 bones[16]; };
layout(std140, binding = 2) uniform Material { uint color; float glow; };

// No layout qualifier, so the driver picks the offsets.
layout(binding = 0) buffer Swarm { uint high; uint count; Fly flies[]; };

#ifdef COMPUTE
layout(local_size_x = 64) in;
void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= count) return;
    float age = flies[i].age += 0.1, turn = 2.4 * i + age / 4, radius = 9 * sqrt(float(i) / count);
    flies[i].position = vec3(radius * cos(turn), 3 + 2 * sin(7.7 * i + age), radius * sin(turn));
    if (flies[i].position.y > 4) atomicAdd(high, 1u);
}
#endif

#ifdef VERTEX
out vec3 position, normal;
void main() {
#if defined STALK // Each instance is one strip of a tube, and each of its rings follows two bones.
    float along = gl_VertexID / 2 / 32.0, bone = along * (bone_count - 1);
    float around = (gl_InstanceID + gl_VertexID % 2) * radians(30);
    mat4 skin = bones[int(bone)] * (1 - fract(bone)) + bones[int(ceil(bone))] * fract(bone);
    vec3 outward = vec3(cos(around), 0, sin(around));
    position = (skin * vec4(outward * 0.3 * sqrt(1 - along), 1)).xyz;
    normal = mat3(skin) * outward;
#elif defined GROUND
    position = 80 * vec3(gl_VertexID % 2 - 0.5, 0, gl_VertexID / 2 - 0.5);
    normal = vec3(0, 1, 0);
#else
    position = flies[gl_InstanceID].position + 0.06 * vec3(gl_VertexID % 2, gl_VertexID / 2, 0);
    normal = vec3(0, 0, 1);
#endif
    gl_Position = view_projection * vec4(position, 1);
}
#endif

#ifdef FRAGMENT
in vec3 position, normal;
out vec4 pixel;
void main() {
    vec3 light = vec3(0.02 + glow);
    for (int i = 0; i < light_count; i++) {
        vec3 way = lights[i].position - position;
        light += lights[i].color * max(dot(normalize(normal), normalize(way)), 0) / dot(way, way);
    }
    vec3 linear = 1 - exp(-light * unpackUnorm4x8(color).rgb);
#ifdef FOG
    linear = mix(fog.rgb, linear, exp(-pow(fog.a / gl_FragCoord.w, 3)));
#endif
    pixel = vec4(sqrt(linear), 1);
}
#endif
