struct Particle { float3 position; };
[[vk::binding(0)]] AppendStructuredBuffer<Particle> alive;

[numthreads(1, 1, 1)]
void main() { alive.Append((Particle)0); }
