struct Blur { float radius; uint taps; };
struct Tint { float4 color; };

[[vk::push_constant]] ConstantBuffer<Blur> blur;
[[vk::push_constant]] ConstantBuffer<Tint> tint;
RWStructuredBuffer<float> seen;

[shader("compute")] [numthreads(1, 1, 1)] void first() { seen[0] = blur.radius * blur.taps; }
[shader("compute")] [numthreads(1, 1, 1)] void second() { seen[0] = tint.color.x; }
