// A 3x3 mean over a tile with its apron. Work-items beyond the image's edge leave early,
// so they never reach the barrier at which the others wait.

#define W 32
#define H 8

// ldslint: local-size=32,8
__kernel void filter3x3(__global const float *in, __global float *out, int width, int height)
{
    __local float tile[H + 2][W + 2];
    const int lx = get_local_id(0), ly = get_local_id(1);
    const int x = get_global_id(0), y = get_global_id(1);

    for (int row = ly; row < H + 2; row += H)
        for (int col = lx; col < W + 2; col += W)
            tile[row][col] = in[clamp(y - ly + row - 1, 0, height - 1) * width +
                                clamp(x - lx + col - 1, 0, width - 1)];
    if (x >= width || y >= height)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0.0f;
    for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++)
            sum += tile[ly + dy][lx + dx];
    out[y * width + x] = sum / 9.0f;
}
