// options: --ignore partial-wavefront
// verdict: proved
#define B barrier(CLK_LOCAL_MEM_FENCE)

// A plain load only seeds the compare-and-swap.
// ldslint: local-size=64
kernel void float_add(global float *g)
{
    local int total;
    if (get_local_id(0) == 0)
        total = 0;
    B;
    int seen = total, old;
    do {
        old = seen;
        seen = atomic_cmpxchg(&total, old, as_int(as_float(old) + g[get_local_id(0)]));
    } while (seen != old);
}

// All store one value, and each reads a part of it back.
// ldslint: local-size=64
kernel void read_back(global int *g, int n)
{
    local int4 corner;
    corner = (int4)(n, get_group_id(0), 0, 0);
    g[get_global_id(0)] = corner.y;
}

// ldslint: local-size=64
kernel void tickets(global int *g)
{
    local int count, queue[64];
    if (get_local_id(0) == 0)
        count = 0;
    B;
    if (g[get_global_id(0)] > 0)
        queue[atomic_inc(&count)] = get_local_id(0);
}

// Two work-items fetch the same border element.
// ldslint: local-size=64
kernel void clamped_twice(global const float *g)
{
    local float a[64];
    int i = min((int)get_local_id(0), 59);
    a[i] = g[get_group_id(0) * 60 + i];
}

// ldslint: local-size=64,1
kernel void one_row_high(global int *g, int rows)
{
    local int a[64];
    if (get_global_id(1) < rows) {
        a[get_local_id(0)] = g[get_local_id(0)];
        B;
        g[get_local_id(0)] = a[63 - get_local_id(0)];
    }
}

// The lower half of a reduction reads slots that nobody stored, and drops the result.
// ldslint: local-size=32
kernel void unused_half(global int *g)
{
    local int a[64];
    int lid = get_local_id(0);
    a[lid] = g[lid];
    for (int s = 16; s; s /= 2) {
        B;
        int other = a[lid + s];
        B;
        a[lid] += other;
    }
    if (lid == 0)
        g[0] = a[0];
}

// A packed field is wider than the values that it holds.
// ldslint: local-size=64
kernel void packed_field(global int *g)
{
    local int a[64];
    a[get_local_id(0)] = 1;
    B;
    g[get_global_id(0)] = a[(g[get_global_id(0)] >> 16) & 255];
}

// All fill in the same settings, and read the first one back.
// ldslint: local-size=64
kernel void settings_for_all(global int *g, int n)
{
    local int settings[16];
    for (int i = 0; i < 16; i++)
        settings[i] = n + i;
    g[get_global_id(0)] = settings[0];
}

// The rotation keeps an earlier mask, so the low bits stay clear.
// ldslint: local-size=64
kernel void masked_before_a_rotation(global uint *g)
{
    local uint a[64];
    a[get_local_id(0)] = 1;
    B;
    uint at = rotate(g[get_global_id(0)] & 0xfcfcfcfc, 8u) & 255;
    g[get_global_id(0)] = *(local uint *)((local char *)a + at);
}
