// A float4 kept as four planes of a flat array: no race and no conflict.
// verdict: proved

#define ITEMS 64

// ldslint: local-size=64
__kernel void planes(__global const float4 *in, __global float4 *out)
{
    __local float plane[4 * ITEMS];
    const int me = get_local_id(0);
    const int other = ITEMS - 1 - me;
    const float4 v = in[get_global_id(0)];

    plane[me] = v.x;
    plane[me + ITEMS] = v.y;
    plane[me + 2 * ITEMS] = v.z;
    plane[me + 3 * ITEMS] = v.w;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = (float4)(plane[other], plane[other + ITEMS],
                                     plane[other + 2 * ITEMS], plane[other + 3 * ITEMS]);
}
