// The last reduction steps run without barriers on the belief that 64 work-items move together,
// which fails on 32-wide waves (the report names the assumption, not a kernel).
// verdict: found

#define WG 128

static inline void finish(volatile __local float *v, uint t)
{
    if (t < 64) v[t] += v[t + 64];
    if (t < 32) v[t] += v[t + 32];  // expect: lockstep-assumption
    if (t < 16) v[t] += v[t + 16];
    if (t < 8) v[t] += v[t + 8];
    if (t < 4) v[t] += v[t + 4];
    if (t < 2) v[t] += v[t + 2];
    if (t < 1) v[t] += v[t + 1];
}

// ldslint: local-size=128
__kernel void sum_squares(__global const float *x, uint n, __global float *partial)
{
    __local float acc[WG];
    const uint t = get_local_id(0);
    float s = 0.0f;

    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        s = fma(x[i], x[i], s);
    acc[t] = s;
    barrier(CLK_LOCAL_MEM_FENCE);

    finish(acc, t);
    if (t == 0)
        partial[get_group_id(0)] = acc[0];
}
