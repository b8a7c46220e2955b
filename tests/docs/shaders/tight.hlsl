// shaders/tight.hlsl
cbuffer Tight { float depth; float3 eye; };

float4 main() : SV_Target { return float4(eye, depth); }
