// Consecutive float2 elements use every bank once in each cycle.
// verdict: proved

// ldslint: local-size=64
__kernel void pairs(__global const float2 *in, __global float2 *out)
{
    __local float2 stage[64];
    const int lid = get_local_id(0);

    stage[lid] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = stage[63 - lid];
}
