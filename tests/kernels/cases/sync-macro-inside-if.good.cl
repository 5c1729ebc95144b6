// The corrected twin.
// verdict: proved

#define GROUP_SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define LANES 64

// ldslint: local-size=64
__kernel void cluster_mass(__global const float *mass, __global const int *start,
                           int clusters, __global float *result)
{
    __local float part[LANES];
    const int lane = get_local_id(0);

    for (int c = get_group_id(0); c < clusters; c += get_num_groups(0)) {
        float m = 0.0f;
        for (int p = start[c] + lane; p < start[c + 1]; p += LANES)
            m += mass[p];
        part[lane] = m;
        GROUP_SYNC;
        for (int active = LANES / 2; active >= 1; active /= 2) {
            if (lane < active) {
                part[lane] += part[lane + active];
            }
            GROUP_SYNC;
        }
        if (lane == 0)
            result[c] = part[0];
    }
}
