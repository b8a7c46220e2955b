#pragma once
struct Light {
    vec3 position; // In world space.
    float radius;
};
