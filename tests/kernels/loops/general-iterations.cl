// options: --ignore partial-wavefront
// verdict: late_race=found, swapped=proved, sometimes=found, long_and_counted=proved, late_overrun=proved, strided=proved
#define B barrier(CLK_LOCAL_MEM_FENCE)

// ldslint: local-size=64
kernel void late_race(global int *g, int n)
{
    local int a[64];
    int lid = get_local_id(0);
    for (int t = 0; t < n; t++) {
        a[lid] = g[t];  // expect: missing-barrier
        B;
        if (t > 10)
            g[lid] = a[63 - lid];
    }
}

// ldslint: local-size=64
kernel void swapped(global int *g, int n)
{
    local int a[64], b[64];
    local int *from = a, *to = b;
    int lid = get_local_id(0);
    from[lid] = g[lid];
    for (int t = 0; t < n; t++) {
        B;
        to[lid] = from[(lid + 1) % 64];
        local int *old = from;
        from = to;
        to = old;
    }
}

// ldslint: local-size=64
kernel void sometimes(global int *g, int n)
{
    local int a[64];
    int lid = get_local_id(0);
    for (int t = 0; t < n; t++) {
        a[(lid + t) % 64] = lid;  // expect: missing-barrier
        if (t % 2)
            B;
    }
}

// ldslint: local-size=64
kernel void long_and_counted(global int *g)
{
    local int a[64];
    int lid = get_local_id(0), v = g[lid];
    for (int t = 0; t < 1000000; t++) {
        a[lid] = v;
        B;
        v += a[lid ^ 1];
        B;
    }
    g[lid] = v;
}

// ldslint: local-size=8
kernel void late_overrun(global int *g)
{
    local int a[1000];
    for (int i = get_local_id(0); i <= 1000; i += 8)
        a[i] = 0;  // expect: out-of-bounds
}

// ldslint: local-size=64
kernel void strided(global int *g, local int *a, uint n)
{
    for (uint i = get_local_id(0); i < n; i += get_local_size(0))
        a[i] = g[i];
}
