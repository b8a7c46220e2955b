[[vk::binding(0)]] cbuffer Matrices {
    float4x4 square;
    float3x4 affine;
    row_major float3x4 by_rows;
    float4x4 bones[2];
    float4 spot;
    bool is_on;
};
[[vk::binding(1)]] RWStructuredBuffer<float4> products;

[numthreads(1, 1, 1)]
void main() {
    products[0] = mul(square, spot);
    products[1] = float4(mul(affine, spot), is_on);
    products[2] = float4(mul(by_rows, spot), 0);
    products[3] = mul(bones[1], spot);
}
