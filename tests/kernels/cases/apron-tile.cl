// A 3x3 filter whose tile and apron are loaded by the whole group.
// verdict: proved

#ifndef GROUP_W
#define GROUP_W 16
#endif
#ifndef GROUP_H
#define GROUP_H 16
#endif
#define TILE_W (GROUP_W + 2)
#define TILE_H (GROUP_H + 2)

// ldslint: local-size=16,16
__kernel void filter3x3(__global const float *in, __global float *out,
                        __constant float *weight, int width, int height)
{
    __local float tile[TILE_H][TILE_W];
    const int lx = get_local_id(0), ly = get_local_id(1);
    const int left = get_group_id(0) * GROUP_W - 1, top = get_group_id(1) * GROUP_H - 1;

    for (int i = ly * GROUP_W + lx; i < TILE_W * TILE_H; i += GROUP_W * GROUP_H) {
        const int x = clamp(left + i % TILE_W, 0, width - 1);
        const int y = clamp(top + i / TILE_W, 0, height - 1);
        tile[i / TILE_W][i % TILE_W] = in[y * width + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_global_id(0) >= width || get_global_id(1) >= height)
        return;
    float sum = 0.0f;
    for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++)
            sum += weight[3 * dy + dx] * tile[ly + dy][lx + dx];  // expect: bank-conflict(2)
    out[get_global_id(1) * width + get_global_id(0)] = sum;
}
