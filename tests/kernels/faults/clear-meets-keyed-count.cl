// The words that one work-item clears hold the byte counters of four others.
// options: --local-size 64 --ignore bank-conflict
// verdict: found
__kernel void count(__global uint *out, __global const uint *keys, uint n)
{
    __local uchar counters[64 * 64];
    const uint lid = get_local_id(0), column = (lid & 15) << 2 | (lid & 48) >> 4;
    for (uint i = 0; i < 16; i++)
        ((__local uint *)counters)[column + i * 64] = 0;
    for (uint at = get_global_id(0); at < n; at += get_global_size(0))
        counters[column + mul24(keys[at] >> 2 & 63, 64u)]++;  // expect: missing-barrier
    barrier(CLK_LOCAL_MEM_FENCE);
    out[lid] = counters[lid * 64];
}
