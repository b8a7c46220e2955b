layout(std140) uniform Blur { float scale; float weights[2]; float pad0; float bias; };
layout(std430) buffer Taps { float gain; float taps[3]; };
layout(std140) uniform Sun { vec3 color; float power; };
