// Only late iterations touch `ring`, and the store of one meets the load of the next.
// options: --local-size 64
// verdict: found
__kernel void pass_on(__global int *ring, int n)
{
    const int lid = get_local_id(0);
    int sum = 0;
    for (int round = 0; round < n; round++) {
        if (round > 2) sum += ring[63 - lid];  // expect: missing-barrier
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (round > 2) ring[lid] = sum + lid;
    }
}
