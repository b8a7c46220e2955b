// src/ball.vert
#version 330 core

layout(std140) uniform Ball {
    float radius;
    vec3 color;
    mat4 transform;
} ball;

out vec2 corner;
flat out vec3 paint;

void main() {
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    paint = ball.color;
    gl_Position = ball.transform * vec4(ball.radius * corner, 0.0, 1.0);
}
