// The same filter with no barrier between loading the tile and reading it.
// verdict: found

#define SIDE 16
#define TILE (SIDE + 2)

// ldslint: local-size=16,16
__kernel void filter3x3(__global const float *in, __global float *out,
                        __constant float *weight, int width, int height)
{
    __local float tile[TILE][TILE];
    const int lx = get_local_id(0), ly = get_local_id(1);
    const int left = get_group_id(0) * SIDE - 1, top = get_group_id(1) * SIDE - 1;

    for (int i = ly * SIDE + lx; i < TILE * TILE; i += SIDE * SIDE) {
        const int x = clamp(left + i % TILE, 0, width - 1);
        const int y = clamp(top + i / TILE, 0, height - 1);
        tile[i / TILE][i % TILE] = in[y * width + x];
    }

    if (get_global_id(0) >= width || get_global_id(1) >= height)
        return;
    float sum = 0.0f;
    for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++)
            sum += weight[3 * dy + dx] * tile[ly + dy][lx + dx];  // expect: missing-barrier, bank-conflict(2)
    out[get_global_id(1) * width + get_global_id(0)] = sum;
}
