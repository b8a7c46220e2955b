struct Fog { float density; float3 color; };

[[vk::binding(0)]] cbuffer fog { Fog fog; };
[[vk::binding(1)]] cbuffer Tight { float near; float3 eye; float2 taps[2]; };
[[vk::binding(2)]] RWStructuredBuffer<float> seen;

[numthreads(1, 1, 1)]
void main() {
    seen[0] = near;
    seen[1] = eye.x;
    seen[2] = eye.z;
    seen[3] = taps[1].y;
    seen[4] = fog.color.y;
}
