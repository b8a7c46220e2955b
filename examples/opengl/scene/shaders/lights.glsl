struct Light {
    vec3 position;
    vec3 color;
};

// No qualifier, so the layout is `shared`: the driver picks the offsets.
uniform Lights {
    float exposure;
    float power[3];
    Light lights[3];
};
