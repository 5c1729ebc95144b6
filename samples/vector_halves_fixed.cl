// Each work-item stores a whole float2 of its own, and the readers put the vectors together.

// ldslint: local-size=64
__kernel void pair_up(__global const float2 *in, __global float4 *out)
{
    __local float2 halves[64];
    const uint lid = get_local_id(0);
    const float2 mine = in[get_global_id(0)];

    halves[lid] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lid < 32)
        out[get_group_id(0) * 32 + lid] = vload4(lid, (__local const float *)halves);
}
