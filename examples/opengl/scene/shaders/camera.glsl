layout(std140) uniform Camera {
    mat4 view_projection;
    vec3 eye;
} camera;
