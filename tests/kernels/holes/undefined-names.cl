// verdict: holds_for_any=found, rests_on_a_guess=undecided, may_hide_a_barrier=undecided, unknown_value=proved
// options: --ignore assumption

kernel void holds_for_any(global T *g)
{
    local T a[SIZE];
    a[get_local_id(0)] = g[get_global_id(0)];
    g[get_global_id(0)] = a[SIZE - 1 - get_local_id(0)];  // expect: missing-barrier
}

// ldslint: local-size=64
kernel void rests_on_a_guess(global int *g)
{
    local int a[SLOTS];
    a[get_local_id(0) % (SLOTS / 2)] = g[get_global_id(0)];
}

// ldslint: local-size=64
kernel void may_hide_a_barrier(global int *g)
{
    LOCAL_SPACE int a[64];
    a[get_local_id(0)] = g[get_global_id(0)];
    SYNC_THREADS
    g[get_global_id(0)] = a[63 - get_local_id(0)];
}

// ldslint: local-size=64
kernel void unknown_value(global int *g)
{
    local int a[64];
    a[get_local_id(0)] = INITIAL;
}
