// The corrected twin.
// verdict: proved

// ldslint: local-size=64
__kernel void white_balance(__global const float *white, __global float4 *pixels)
{
    __local float gain[4];
    const uint id = get_local_id(0);

    if (id < 4) {
        const float g = 1.0f / white[4 * get_group_id(0) + id];
        gain[id] = g;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const size_t p = get_global_id(0);
    const float4 scale = vload4(0, gain);
    pixels[p] *= scale;
}
