// options: -cl-std=CL2.0
// verdict: generic_helper=found, in_a_struct=proved, narrower=found, from_a_table=proved, through_a_float=found
typedef struct { local int *base; int pitch; } view_t;
constant int order[4] = {2, 0, 3, 1};

void put(int *to, int value) { *to = value; }  // expect: data-race

// ldslint: local-size=64
kernel void generic_helper(global int *g)
{
    local int a[64];
    int mine;
    put(&mine, get_local_id(0) / 2);
    put(a + mine, g[get_local_id(0)]);
}

void fill(view_t view, int value) { view.base[get_local_id(1) * view.pitch + get_local_id(0)] = value; }

// ldslint: local-size=8,8
kernel void in_a_struct(global int *g)
{
    local int a[64];
    view_t view = {.pitch = 8, .base = a};
    fill(view, g[get_global_id(0)]);
}

// ldslint: local-size=64
kernel void narrower(global int *g)
{
    local int a[64];
    a[get_local_id(0)] = g[get_local_id(0)];
    g[get_local_id(0)] = ((local char *)a)[get_local_id(0)];  // expect: missing-barrier
}

// ldslint: local-size=64
kernel void from_a_table(global int *g)
{
    local int a[64];
    int lid = get_local_id(0);
    a[(lid & ~3) + order[lid & 3]] = g[lid];
}

// ldslint: local-size=64
kernel void through_a_float(global int *g)
{
    local int a[64];
    a[(int)floor(get_local_id(0) * 0.5f)] = g[get_local_id(0)];  // expect: data-race
}
