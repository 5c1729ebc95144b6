// A scatter through ranks that form a permutation is correct, though no analysis of addresses can
// tell.
// verdict: undecided

// ldslint: local-size=64
__kernel void rank_sort(__global int *keys)
{
    __local int in[64], sorted[64];
    const int lid = get_local_id(0);
    const int key = keys[get_global_id(0)];

    in[lid] = key;
    barrier(CLK_LOCAL_MEM_FENCE);
    int rank = 0;
    for (int j = 0; j < 64; j++)
        rank += in[j] < key || (in[j] == key && j < lid);
    sorted[rank] = key;
    barrier(CLK_LOCAL_MEM_FENCE);
    keys[get_global_id(0)] = sorted[lid];
}
