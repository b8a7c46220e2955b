// src/ball.frag
#version 330 core

uniform Light {
    float ambient;
    vec3 direction;
} light;

in vec2 corner;
flat in vec3 paint;
out vec4 pixel;

void main() {
    float height = 1.0 - dot(corner, corner);
    if (height < 0.0) discard;
    float lit = max(dot(vec3(corner, sqrt(height)), light.direction), 0.0);
    pixel = vec4(paint * (light.ambient + lit), 1.0);
}
