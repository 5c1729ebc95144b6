// options: --ignore assumption
// verdict: row_sum=undecided, shuffled=undecided, all_store_true=proved, different_loads=found, chained_copies=proved, both_sides=found, hidden_keyword=found, flag_then_race=found
#define B barrier(CLK_LOCAL_MEM_FENCE)

// ldslint: local-size=64
kernel void row_sum(global int *g, int n)
{
    local int a[8];
    int row = get_local_id(0) / 8, sum = 0;
    for (int j = 0; j < 100; j++)
        sum += g[row * n + j];
    a[row] = sum;
}

// ldslint: local-size=64
kernel void shuffled(global int *g)
{
    local int a;
    a = sub_group_shuffle(g[get_global_id(0)], 0);
}

// ldslint: local-size=64
kernel void all_store_true(global int *g)
{
    local int a;
    int is_set = g[get_global_id(0)] > 0;
    if (is_set)
        a = is_set;
}

// ldslint: local-size=64
kernel void different_loads(global float *g)
{
    local float a;
    a = sqrt(g[get_global_id(0)]) * 2.0f;  // expect: data-race
}

// ldslint: local-size=64
kernel void chained_copies(global int *g, int pitch)
{
    local int a[64];
    event_t done = 0;
    for (int row = 0; row < 8; row++)
        done = async_work_group_copy(a + 8 * row, g + pitch * row, 8, done);
    wait_group_events(1, &done);
    g[get_global_id(0)] = a[get_local_id(0)];
}

// ldslint: local-size=64
kernel void both_sides(global int *g)
{
    if (get_local_id(0) < 32)
        B;  // expect: divergent-barrier
    else
        B;
}

// ldslint: local-size=64
EXPORT void hidden_keyword(global int *g)
{
    local int a;
    a = get_local_id(0);  // expect: data-race
}

// ldslint: local-size=64
kernel void flag_then_race(global int *g)
{
    local int flag, a;
    if (get_local_id(0) == 0)
        flag = 0;
    B;
    if (g[get_global_id(0)] > 0)
        flag = 1;
    B;
    if (flag)
        a = get_local_id(0);  // expect: data-race
}
