// Component stores are safe while each work-item keeps to its own vector.
// options: --target cayman
// verdict: proved

// ldslint: local-size=64
__kernel void own_vector(__global const float2 *in, __global float4 *out)
{
    __local float4 stage[64];
    const int lid = get_local_id(0);

    stage[lid].lo = in[2 * get_global_id(0)];  // expect: bank-conflict(2)
    stage[lid].hi = in[2 * get_global_id(0) + 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = stage[63 - lid];  // expect: bank-conflict(2)
}
