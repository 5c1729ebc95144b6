// verdict: broken=undecided, endless=undecided, recursive=undecided, fine=found

kernel void broken(global int *g)  // expect: not-analyzed
{
    local int a[64];
    a[get_local_id(0)] = = 1;  // expect: syntax-error
}

kernel void endless(global int *g)  // expect: not-analyzed
{
    local int a[256];
    for (;;)
        a[get_local_id(0)] = 1;
}

int depth(local int *a, int n) { return n ? depth(a, n - 1) : a[0]; }

kernel void recursive(global int *g, local int *a, int n)  // expect: not-analyzed
{
    g[0] = depth(a, n);
}

// ldslint: local-size=64
kernel void fine(global int *g)
{
    local int sum;
    sum = g[get_local_id(0)];  // expect: data-race
}
