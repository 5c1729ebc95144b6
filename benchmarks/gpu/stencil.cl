// Smooths a tile along its rows and then its columns, many times over. One work-item owns a
// whole row and then a whole column, so local memory and not global memory sets the pace.

#define SIDE 32

// ldslint: local-size=32
__kernel void smooth(__global float *tiles, int rounds)
{
    __local float tile[SIDE][SIDE];
    const int lid = get_local_id(0);
    tiles += get_group_id(0) * SIDE * SIDE;

    for (int y = 0; y < SIDE; y++)
        tile[y][lid] = tiles[y * SIDE + lid];
    for (int round = 0; round < rounds; round++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int x = 1; x < SIDE; x++)
            tile[lid][x] = 0.5f * (tile[lid][x] + tile[lid][x - 1]);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int y = 1; y < SIDE; y++)
            tile[y][lid] = 0.5f * (tile[y][lid] + tile[y - 1][lid]);
    }
    for (int y = 0; y < SIDE; y++)
        tiles[y * SIDE + lid] = tile[y][lid];
}
