struct Scene { float near; float3 eye; };
struct Packed { float near; float3 eye; };
struct Flags { uint kind : 3; uint layer : 5; float depth; };
struct Particle { float3 position; };
namespace sky { struct Sun { float power; }; }

ConstantBuffer<Scene> scene;
ConstantBuffer<Packed, CDataLayout> packed;
ConstantBuffer<Flags> flags;
ConstantBuffer<float4x4> view;
ConstantBuffer<sky::Sun> light;
AppendStructuredBuffer<Particle> alive;

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
    Particle particle = { view[0].xyz * (scene.near + packed.near + flags.layer + light.power) };
    alive.Append(particle);
}
