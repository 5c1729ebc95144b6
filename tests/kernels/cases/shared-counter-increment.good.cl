// The corrected twin.
// verdict: proved

// ldslint: local-size=64
__kernel void count_bright(__global const float *pixel, int n, float level,
                           __global uint *per_group)
{
    __local uint hits;
    const int gid = get_global_id(0);
    const bool leader = get_local_id(0) == 0;

    if (leader)
        hits = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (gid < n && pixel[gid] > level)
        atomic_inc(&hits);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (leader)
        per_group[get_group_id(0)] = hits;
}
