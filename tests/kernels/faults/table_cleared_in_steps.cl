// Small keys meet the rows that the first steps clear.
// options: --ignore bank-conflict
// verdict: found

// ldslint: local-size=64
__kernel void count(__global const uint *keys, __global uint *totals)
{
    __local uint bins[256 * 4];
    const uint lid = get_local_id(0);
    for (uint step = 0; step < 16; step++)
        bins[step * 64 + (lid + 4) % 64] = 0;
    atomic_inc(&bins[(keys[lid] & 255) * 4 + lid % 4]);  // expect: missing-barrier
    barrier(CLK_LOCAL_MEM_FENCE);
    totals[lid] = bins[lid];
}
