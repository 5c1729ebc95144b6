// verdict: forward=proved, backward=found, cases=proved, falls_through=found
#define B barrier(CLK_LOCAL_MEM_FENCE)

// ldslint: local-size=64
kernel void forward(global int *g, int skip)
{
    local int a[64];
    int lid = get_local_id(0);
    if (skip)
        goto done;
    a[lid] = g[lid];
    B;
    g[lid] = a[63 - lid];
done:
    return;
}

// ldslint: local-size=64
kernel void backward(global int *g, int n)
{
    local int a[64];
    int lid = get_local_id(0), round = 0;
again:
    a[lid] = g[lid];  // expect: missing-barrier
    B;
    g[lid] = a[63 - lid];
    if (++round < n)
        goto again;
}

// ldslint: local-size=64
kernel void cases(global int *g)
{
    local int a[2];
    switch (get_local_id(0)) {
    case 0: a[0] = g[0]; break;
    case 1: a[1] = g[1]; break;
    }
    B;
    g[get_global_id(0)] = a[0] + a[1];
}

// ldslint: local-size=64
kernel void falls_through(global int *g)
{
    local int a[2];
    switch (get_local_id(0)) {
    case 0: a[0] = g[0];
    case 1: a[1] = g[get_local_id(0)];  // expect: data-race
    }
}
