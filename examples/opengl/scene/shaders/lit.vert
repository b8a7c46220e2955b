layout(std140) uniform Object {
    mat4 model;
    mat3 normal_matrix;
    vec3 color;
} object;

out vec3 position;
out vec3 normal;
out vec3 color;

// A cube from -1 to 1, with no vertex buffer: six vertices for each face.
void main() {
    const vec2 CORNERS[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
    int face = gl_VertexID / 6;
    vec3 axis = vec3(face / 2 == 0, face / 2 == 1, face / 2 == 2);
    vec3 outward = face % 2 == 0 ? axis : -axis;
    vec2 corner = CORNERS[gl_VertexID % 6];

    position = (object.model * vec4(outward + corner.x * axis.zxy + corner.y * axis.yzx, 1)).xyz;
    normal = object.normal_matrix * outward;
    color = object.color;
    gl_Position = camera.view_projection * vec4(position, 1);
}
