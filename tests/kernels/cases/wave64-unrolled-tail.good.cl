// The corrected twin.
// verdict: proved

#define WG 128

static inline void finish(volatile __local float *v, uint t)
{
    for (uint n = 64; n != 0; n >>= 1) {
        if (t < n) v[t] += v[t + n];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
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
