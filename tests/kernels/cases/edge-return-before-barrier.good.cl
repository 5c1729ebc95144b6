// The corrected twin.
// verdict: proved

#define BW 32
#define BH 8

// ldslint: local-size=32,8
__kernel void mirror_blocks(__global const float *src, __global float *dst, uint rows)
{
    __local float block[BH][BW];
    const size_t lx = get_local_id(0), ly = get_local_id(1);
    const size_t y = get_global_id(1);
    const size_t at = y * get_global_size(0) + get_global_id(0);

    block[ly][lx] = y < rows ? src[at] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (y >= rows)
        return;
    dst[at] = block[ly][BW - 1 - lx];
}
