// options: --local-size 64
// help: state how many with `--num-groups`
kernel void k(global int *out) {
    local int a[64];
    int lid = get_local_id(0);
    if (get_group_id(0) < 8) a[lid] = lid;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = a[lid];  // expect: uninitialized-read
}
