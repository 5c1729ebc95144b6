// Each vector has one owner, which loads both halves and stores them at once.

// ldslint: local-size=64
__kernel void pair_up(__global const float2 *in, __global float4 *out)
{
    __local float4 pairs[32];
    const uint lid = get_local_id(0);
    const float2 mine = in[get_global_id(0)];

    if (lid % 2 == 0)
        pairs[lid / 2] = (float4)(mine, in[get_global_id(0) + 1]);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lid < 32)
        out[get_group_id(0) * 32 + lid] = pairs[lid];
}
