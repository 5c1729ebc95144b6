// The transpose tile is declared with a padding column but indexed with the unpadded width, so
// column reads share one bank.
// verdict: proved

#define SIDE 32
#define PASS_ROWS 8
#define CELL(r, c) ((r) * SIDE + (c))

// ldslint: local-size=32,8
__kernel void transpose(__global const float *in, __global float *out, int rows, int cols)
{
    __local float tile[SIDE * (SIDE + 1)];
    const int tx = get_local_id(0), ty = get_local_id(1);
    const int c0 = get_group_id(0) * SIDE, r0 = get_group_id(1) * SIDE;

    for (int r = ty; r < SIDE; r += PASS_ROWS) {
        const bool inside = r0 + r < rows && c0 + tx < cols;
        tile[CELL(r, tx)] = inside ? in[(r0 + r) * cols + c0 + tx] : 0.0f;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int c = ty; c < SIDE; c += PASS_ROWS)
        if (c0 + c < cols && r0 + tx < rows)
            out[(c0 + c) * rows + r0 + tx] = tile[CELL(tx, c)];  // expect: bank-conflict(32)
}
