// options: -cl-std=CL2.0 --sub-group-size 32
// verdict: within=proved, across=found, one_result_each=proved, collective=found

// ldslint: local-size=64
kernel void within(global int *g)
{
    local int a[64];
    a[get_local_id(0)] = g[get_local_id(0)];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    g[get_local_id(0)] = a[get_local_id(0) ^ 31];
}

// ldslint: local-size=64
kernel void across(global int *g)
{
    local int a[64];
    a[get_local_id(0)] = g[get_local_id(0)];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    g[get_local_id(0)] = a[get_local_id(0) ^ 32];  // expect: missing-barrier
}

// ldslint: local-size=64
kernel void one_result_each(global int *g)
{
    local int a[2];
    a[get_sub_group_id()] = sub_group_reduce_add(g[get_local_id(0)]);
}

// ldslint: local-size=64
kernel void collective(global int *g)
{
    if (get_local_id(0) < 32)
        g[0] = work_group_reduce_add(1);  // expect: divergent-barrier
}
