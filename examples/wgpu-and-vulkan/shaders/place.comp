// Moves a mesh into the world. tests/shaders/spirv/build compiles it.
#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;

struct Vertex { vec3 position; vec3 normal; vec2 uv; };

layout(scalar, set = 0, binding = 0) buffer Mesh { Vertex vertices[]; };
// The first 16 bytes are left to another stage.
layout(push_constant) uniform Placement { layout(offset = 16) mat3 rotation; vec3 origin; float scale; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < vertices.length()) {
        vertices[index].position = origin + scale * (rotation * vertices[index].position);
        vertices[index].normal = rotation * vertices[index].normal;
    }
}
