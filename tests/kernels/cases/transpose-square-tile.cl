// A 16x16 tile read by columns: two rows of work-items share a half-wavefront.
// verdict: proved

#define DIM 16
#define AT(row, col) tile[(row) * DIM + (col)]

// ldslint: local-size=16,16
__kernel void transpose(__global const float *in, __global float *out, int n)
{
    __local float tile[DIM * DIM];
    const int x = get_local_id(0), y = get_local_id(1);
    const int bx = get_group_id(0) * DIM, by = get_group_id(1) * DIM;

    AT(y, x) = in[(by + y) * n + bx + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(bx + y) * n + by + x] = AT(x, y);  // expect: bank-conflict(8)
}
