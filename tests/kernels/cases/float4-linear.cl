// The HD 7970 splits a float4 into two 8-byte reads, each 2-way.
// options: --target gcn1
// verdict: proved

// ldslint: local-size=64
__kernel void quads(__global const float4 *in, __global float4 *out)
{
    __local float4 stage[64];
    const int lid = get_local_id(0);

    stage[lid] = in[get_global_id(0)];  // expect: bank-conflict(2)
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = stage[lid ^ 32];  // expect: bank-conflict(2)
}
