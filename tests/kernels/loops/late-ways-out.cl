// Part of the group leaves late, behind the barrier. The others then reach it again.
// options: --local-size 64 -cl-std=CL2.0 --ignore divergent-barrier
// verdict: by_id=found, by_data=undecided, global_only=undecided, collective=undecided, all_alike=proved
__kernel void by_id(__global int *data)
{
    __local int row[64];
    const int lid = get_local_id(0);
    int k = 0;
    do {
        row[lid] = k++;
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (k < 100 + lid);
    data[lid] = row[lid];
}

__kernel void by_data(__global int *data, int n)
{
    __local int row[64];
    const int lid = get_local_id(0);
    for (int k = 0; k < n; k++) {
        row[lid] = k;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (k > 5000 && data[lid] == 0) break;
    }
}

__kernel void global_only(__global int *data, int n)
{
    for (int k = 0; k < n; k++) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (k > 5000 && data[get_local_id(0)] == 0) break;
    }
}

__kernel void collective(__global int *data, int n)
{
    const int lid = get_local_id(0);
    for (int k = 0; k < n; k++) {
        data[lid] += work_group_reduce_add(lid);
        if (k > 5000 && lid == 3) break;
    }
}

__kernel void all_alike(__global int *data, int n)
{
    const int lid = get_local_id(0);
    for (int k = 0; k < n; k++) {
        data[lid] += work_group_reduce_add(lid);
        if (k > 5000) break;
    }
}
