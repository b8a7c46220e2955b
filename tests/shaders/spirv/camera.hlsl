[[vk::binding(0)]] cbuffer Camera { float4x4 view; };
[[vk::binding(1)]] RWStructuredBuffer<float4> moved;

[numthreads(1, 1, 1)]
void main() { moved[0] = mul(view, float4(1, 2, 3, 1)); }
