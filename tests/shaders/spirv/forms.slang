struct Light { float3 color; float power; };
struct Scene { float taps[3]; Light lights[2]; };
struct Node { Node *next; float weight; };
struct Push { Node *first; float gain; };

[[vk::binding(1)]] ConstantBuffer<Scene> scene;
[[vk::binding(2)]] RWStructuredBuffer<Light> near;
[[vk::binding(3)]] RWStructuredBuffer<Light> far;
[[vk::binding(4)]] RWStructuredBuffer<float> seen;
[[vk::push_constant]] ConstantBuffer<Push> push;
uniform float time;

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
    seen[0] = scene.taps[2] + scene.lights[1].power + near[0].power + far[0].power + time;
    seen[1] = push.first->next->weight * push.gain;
}
