out vec2 corner;
out vec3 color;

// One square for each light, facing the screen.
void main() {
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    color = lights[gl_InstanceID].color;
    vec3 center = lights[gl_InstanceID].position;
    vec3 forward = normalize(center - camera.eye);
    vec3 right = normalize(cross(forward, vec3(0, 1, 0)));
    gl_Position = camera.view_projection * vec4(center + 0.3 * (corner.x * right + corner.y * cross(right, forward)), 1);
}
