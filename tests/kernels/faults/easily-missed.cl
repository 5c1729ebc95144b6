// options: --ignore assumption
// verdict: id_in_a_macro=undecided, value_in_a_macro=undecided, one_of_two_copies=found, stale_seed=found, part_of_a_sub_group=found, converges=found, odd_even=proved, never_cleared=proved
#define B barrier(CLK_LOCAL_MEM_FENCE)

// ldslint: local-size=64
kernel void id_in_a_macro(global int *g)
{
    if (TID < 32)
        B;
}

// ldslint: local-size=64
kernel void value_in_a_macro(global int *g)
{
    local int a;
    a = VALUE;
}

// ldslint: local-size=64
kernel void one_of_two_copies(global int *g)
{
    local int a[64], b[64];
    local int *to[2] = {a, b};
    event_t done[2];
    for (int i = 0; i < 2; i++)
        done[i] = async_work_group_copy(to[i], g + 64 * i, 64, 0);
    wait_group_events(1, &done[0]);
    g[128 + get_local_id(0)] = b[get_local_id(0)];  // expect: async-copy
    wait_group_events(1, &done[1]);
}

// ldslint: local-size=64
kernel void stale_seed(global int *g)
{
    local int owner;
    if (get_local_id(0) == 0)
        owner = 0;
    B;
    int old = owner;
    atomic_cmpxchg(&owner, old, get_local_id(0) + 1);  // expect: missing-barrier
    if (old == 0)
        B;
}

// ldslint: local-size=64
kernel void part_of_a_sub_group(global int *g)
{
    if (g[get_global_id(0)])
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);  // expect: divergent-barrier
}

// ldslint: local-size=64
kernel void converges(global int *g)
{
    local int changed;
    do {
        if (get_local_id(0) == 0)
            changed = 0;  // expect: missing-barrier
        B;
        if (g[get_global_id(0)]-- > 0)
            changed = 1;
        B;
    } while (changed);
}

// ldslint: local-size=64
kernel void odd_even(global int *g, int rounds)
{
    local int a[64];
    int lid = get_local_id(0);
    a[lid] = g[lid];
    B;
    for (int i = 0; i < rounds; i++)
        if ((lid & 1) == (i & 1))
            g[lid] = a[lid + 1];  // expect: out-of-bounds
}

// ldslint: local-size=64
kernel void never_cleared(global int *g)
{
    local int bins[64];
    atomic_inc(&bins[g[get_global_id(0)] & 63]);
    B;
    g[get_global_id(0)] = bins[get_local_id(0)];  // expect: uninitialized-read
}
