#version 330

struct Source { vec2 center; float pitch; vec3 color; };

uniform Ripples {
    Source sources[2];
    float fade;
    int bands;
    bool is_inverted;
};

in vec2 uv;
out vec4 color;

// Every value starts at zero, so each is an offset from one that looks well.
void main() {
    vec3 sum = vec3(0.0);
    for (int index = 0; index < 2; index++) {
        float away = distance(uv, vec2(0.3 + 0.4 * index, 0.4 + 0.2 * index) + sources[index].center);
        float wave = 0.5 + 0.5 * cos(away * (60.0 + 10.0 * sources[index].pitch));
        vec3 tint = mix(vec3(1.0, 0.4, 0.1), vec3(0.1, 0.5, 1.0), index) + sources[index].color;
        sum += tint * wave * exp(-away * (2.0 + fade));
    }
    if (bands > 0) sum = round(sum * bands) / bands;
    color = vec4(is_inverted ? 1.0 - sum : sum, 1.0);
}
