in vec2 corner;
in vec3 color;
out vec4 pixel;

void main() {
    if (dot(corner, corner) > 1.0) discard;
    pixel = vec4(mix(vec3(1), color, dot(corner, corner)), 1);
}
