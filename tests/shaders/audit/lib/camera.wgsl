struct Camera { view: mat4x4f, eye: vec3f }
