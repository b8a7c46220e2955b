// shaders/mesh.vert
#version 450
#extension GL_EXT_scalar_block_layout : require

struct Vertex { vec3 position; vec3 normal; };

layout(set = 0, binding = 0) uniform Camera { mat4 view; float exposure; vec3 eye; };
layout(set = 0, binding = 1, scalar) readonly buffer Mesh { Vertex vertices[]; };
layout(push_constant) uniform Draw { float scale; vec3 origin; };

void main() {
    gl_Position = view * vec4(origin + scale * vertices[gl_VertexIndex].position - eye, 1.0);
}
