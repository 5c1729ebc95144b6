// verdict: undecided
#define B barrier(CLK_LOCAL_MEM_FENCE)

// ldslint: local-size=64
kernel void count_is_the_size(global int *g, int n)
{
    local int a[64];
    if (get_local_id(0) >= n)
        return;
    a[get_local_id(0)] = g[get_local_id(0)];
    B;
}

// ldslint: local-size=64
kernel void loop_always_runs(global int *g, int tiles)
{
    local int a[64];
    a[get_local_id(0)] = g[get_local_id(0)];
    for (int t = 0; t < tiles; t++)
        B;
    g[get_local_id(0)] = a[63 - get_local_id(0)];
}

// ldslint: local-size=64
kernel void volatile_word(volatile global int *g)
{
    if (*g)
        B;
}

// ldslint: local-size=64
kernel void own_rows(global const int *start, local int *a)
{
    for (int i = start[get_local_id(0)]; i < start[get_local_id(0) + 1]; i++)
        a[i] += 1;
}

// ldslint: local-size=64
kernel void always_even(global const int *g)
{
    local int a[64], last;
    a[get_local_id(0)] = 2 * g[get_local_id(0)];
    B;
    if (a[0] & 1)
        last = get_local_id(0);
}
