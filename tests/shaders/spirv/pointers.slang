struct Item { uint64_t address; float weight; };
struct Joint { column_major float3x4 pose; row_major float3x4 rest; };
struct Cast { float3 color; };
struct Inner { float depth; };
struct Both { float3 normal; };
struct Push { Item *items; Joint *joints; uint64_t cast; Inner **inner; float4x4 *views; Both *both; Both pair[2]; };

[[vk::push_constant]] ConstantBuffer<Push> push;
[[vk::binding(0)]] RWStructuredBuffer<float> seen;

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
    seen[0] = push.items[2].weight;
    seen[1] = mul(push.joints[1].pose, float4(0, 0, 0, 1)).y;
    seen[2] = mul(push.joints[1].rest, float4(0, 0, 0, 1)).z;
    seen[3] = ((Cast *)push.cast)[1].color.y;
}
