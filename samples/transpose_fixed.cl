// One spare word in each row moves every element of a column to a bank of its own.

#define SIDE 32
#define ROWS 8

// ldslint: local-size=32,8
__kernel void transpose(__global const float *in, __global float *out, int n)
{
    __local float tile[SIDE][SIDE + 1];
    const int x = get_local_id(0);
    const int left = get_group_id(0) * SIDE, top = get_group_id(1) * SIDE;

    for (int y = get_local_id(1); y < SIDE; y += ROWS)
        tile[y][x] = in[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = get_local_id(1); y < SIDE; y += ROWS)
        out[(left + y) * n + top + x] = tile[x][y];
}
