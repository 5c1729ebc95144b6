// Each round is ordered by barriers of the sub-group, in a loop of unknown length.
// options: --local-size 128 --sub-group-size 32 --ignore bank-conflict
// verdict: within=proved, across=found
__kernel void within(__global float *data, int n)
{
    __local float sums[128];
    const int lid = get_local_id(0);
    for (int round = 0; round < n; round++) {
        sums[lid] = data[round * 128 + lid];
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        data[round * 128 + lid] = sums[lid ^ 16];
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    }
}

__kernel void across(__global float *data, int n)
{
    __local float sums[128];
    const int lid = get_local_id(0);
    for (int round = 0; round < n; round++) {
        sums[lid] = data[round * 128 + lid];
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        data[round * 128 + lid] = sums[lid ^ 32];  // expect: missing-barrier
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    }
}
