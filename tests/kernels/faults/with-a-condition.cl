#define B barrier(CLK_LOCAL_MEM_FENCE)

// ldslint: local-size=64
kernel void histogram(global const uchar *keys)
{
    local int bins[256];
    for (int i = get_local_id(0); i < 256; i += 64)
        bins[i] = 0;
    B;
    bins[keys[get_global_id(0)]]++;  // expect: data-race
}

// ldslint: local-size=64
kernel void mask_too_wide(global int *g)
{
    local int a[64];
    a[get_local_id(0)] = 1;
    B;
    g[get_global_id(0)] = a[g[get_global_id(0)] & 127];  // expect: out-of-bounds
}

// ldslint: local-size=64
kernel void chosen_by_a_flag(local int *a, local int *b, int flag)
{
    local int *counter = flag ? b + 3 : a + 12;
    a[get_local_id(0)] = atomic_inc(counter);  // expect: data-race
}

// ldslint: local-size=64
kernel void copy_before_its_wait(global int *g)
{
    local int a[64];
    event_t done = async_work_group_copy(a, g, 64, 0);
    B;
    g[64 + get_local_id(0)] = a[get_local_id(0)];  // expect: async-copy
    wait_group_events(1, &done);
}

kernel void waits_for_the_previous_group(volatile global int *done, local int *a)
{
    if (get_group_id(0) > 0)
        while (!done[get_group_id(0) - 1]) { }
    done[get_group_id(0)] = 1;
}

kernel void waits_for_the_next_group(volatile global int *done, local int *a)
{
    done[get_group_id(0)] = 1;
    while (!done[get_group_id(0) + 1]) { }  // expect: cross-group-wait
}
