// The corrected twin.
// verdict: proved

#define TILE_W 32
#define TILE_H 8

static float tap(__local const float *tile, int x, int y)
{
    x = clamp(x, 0, TILE_W - 1);
    y = clamp(y, 0, TILE_H - 1);
    return tile[y * TILE_W + x];
}

// ldslint: local-size=32,8
__kernel void block_blur(__global const float *src, __global float *dst)
{
    __local float tile[TILE_W * TILE_H];
    const int lx = get_local_id(0), ly = get_local_id(1);
    const size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);

    tile[ly * TILE_W + lx] = src[at];
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0.0f;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += tap(tile, lx + dx, ly + dy);
    dst[at] = sum / 9.0f;
}
