// The corrected twin.
// verdict: proved

#define WG 64
#define TAPS 5

// ldslint: local-size=64
__kernel void fir(__global const float *x, __constant float *coef,
                  __global float *y, const int n)
{
    __local float window[WG + TAPS - 1];
    const int l = get_local_id(0);
    const int g = get_global_id(0);

    window[l] = g < n ? x[g] : 0.0f;
    if (l < TAPS - 1)
        window[WG + l] = g + WG < n ? x[g + WG] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (g < n) {
        float acc = 0.0f;
        for (int k = 0; k < TAPS; k++)
            acc += coef[k] * window[l + k];
        y[g] = acc;
    }
}
