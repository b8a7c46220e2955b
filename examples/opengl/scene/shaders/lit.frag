in vec3 position;
in vec3 normal;
in vec3 color;
out vec4 pixel;

void main() {
    vec3 n = normalize(normal);
    vec3 sum = 0.02 * color;
    for (int i = 0; i < 3; i++) {
        vec3 to_light = lights[i].position - position;
        vec3 l = normalize(to_light);
        float shine = pow(max(dot(n, normalize(l + normalize(camera.eye - position))), 0.0), 48.0);
        sum += (color + shine) * max(dot(n, l), 0.0) * lights[i].color * power[i] / dot(to_light, to_light);
    }
    pixel = vec4(pow(1.0 - exp(-exposure * sum), vec3(1.0 / 2.2)), 1);
}
