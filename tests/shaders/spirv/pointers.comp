#version 450
#extension GL_EXT_buffer_reference2 : require

layout(buffer_reference, buffer_reference_align = 4) buffer Tight { float weight; };
layout(buffer_reference) buffer Usual { float weight; };
layout(buffer_reference, buffer_reference_align = 64) buffer Wide { float skipped; float weight; };
layout(buffer_reference, buffer_reference_align = 4) buffer Odd { vec4 color; float weight; };
layout(buffer_reference) buffer Single { float weight; };

layout(push_constant) uniform Push { Tight tight; Usual usual; Wide wide; Odd odd; Single single; int two; };
layout(set = 0, binding = 0) buffer Seen { float seen[]; };

void main() {
    seen[0] = tight[1].weight;
    seen[1] = usual[1].weight;
    seen[2] = wide[two].weight;
    seen[3] = (odd + two).weight;
    seen[4] = single.weight;
}
