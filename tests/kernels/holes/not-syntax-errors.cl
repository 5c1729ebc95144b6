// options: --ignore assumption
// verdict: counts_components=proved, macro_takes_a_type=undecided, unknown_space=undecided, coloured=undecided

// ldslint: local-size=64
kernel void counts_components(global int *g)
{
    local int a[64 * vec_step(float3)];
    a[get_local_id(0) + 192] = g[get_local_id(0)];
}

kernel void macro_takes_a_type(global int *g)  // expect: not-analyzed
{
    LOCAL_ARRAY(float, a, 64);
}

kernel void unknown_space(global int *g)
{
    MEMSPACE int a[64];
    a[get_local_id(0)] = 1;
    g[get_local_id(0)] = a[63 - get_local_id(0)];
}

// ldslint: local-size=64
kernel void coloured(global const int *colour, global const int *node, local int *sum, int colours)
{
    for (int c = 0; c < colours; c++) {
        if (colour[get_global_id(0)] == c)
            sum[node[get_global_id(0)]] += 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
