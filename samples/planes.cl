// Each work-item reads one component of a float4. Those lie 16 bytes apart, so only
// every fourth bank is used.

#define GROUP 64

// ldslint: local-size=64
__kernel void pick_channel(__global const float4 *pixels, __global float *out, uint channel)
{
    __local float stage[4 * GROUP];
    const uint lid = get_local_id(0);
    const float4 pixel = pixels[get_global_id(0)];

    vstore4(pixel, lid, stage);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = stage[4 * (GROUP - 1 - lid) + channel % 4];
}
