// options: --extend-select redundant-barrier
#define B barrier(CLK_LOCAL_MEM_FENCE)

// ldslint: local-size=64
kernel void own_slot(global int *g)
{
    local int a[64];
    a[get_local_id(0)] = g[get_global_id(0)];
    B;  // expect: redundant-barrier
    g[get_global_id(0)] = a[get_local_id(0)];
}

// ldslint: local-size=64
kernel void cover_for_each_other(global int *g)
{
    local int a[64];
    a[get_local_id(0)] = g[get_global_id(0)];
    B;  // expect: redundant-barrier
    B;
    g[get_global_id(0)] = a[63 - get_local_id(0)];
}

// ldslint: local-size=64
kernel void orders_global_memory(global int *g, global int *out)
{
    g[get_local_id(0)] = get_local_id(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_local_id(0)] = g[63 - get_local_id(0)];
}

// ldslint: local-size=64
kernel void orders_atomics(global int *g)
{
    local atomic_int count;
    if (get_local_id(0) == 0)
        atomic_store(&count, 0);
    B;
    atomic_fetch_add(&count, 1);
    B;
    g[get_global_id(0)] = atomic_load(&count);
}
