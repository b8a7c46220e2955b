struct Matrices {
    float4x4 square;
    float3x4 affine;
    row_major float3x4 by_rows;
    float4x4 bones[2];
    float4 spot;
    bool is_on;
};
[[vk::binding(0)]] ConstantBuffer<Matrices> matrices;
[[vk::binding(1)]] RWStructuredBuffer<float4> products;

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
    products[0] = mul(matrices.square, matrices.spot);
    products[1] = float4(mul(matrices.affine, matrices.spot), float(matrices.is_on));
    products[2] = float4(mul(matrices.by_rows, matrices.spot), 0);
    products[3] = mul(matrices.bones[1], matrices.spot);
}
