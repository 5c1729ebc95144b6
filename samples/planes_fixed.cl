// The float4 is kept as four planes, so one component of all work-items is consecutive words.

#define GROUP 64

// ldslint: local-size=64
__kernel void pick_channel(__global const float4 *pixels, __global float *out, uint channel)
{
    __local float stage[4][GROUP];
    const uint lid = get_local_id(0);
    const float4 pixel = pixels[get_global_id(0)];

    stage[0][lid] = pixel.x;
    stage[1][lid] = pixel.y;
    stage[2][lid] = pixel.z;
    stage[3][lid] = pixel.w;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = stage[channel % 4][GROUP - 1 - lid];
}
