// A barrier between the even and the odd stores makes them safe.
// options: --target cayman
// verdict: proved

// ldslint: local-size=32
__kernel void split_complex(__global const float *samples, __global float4 *out)  // expect: partial-wavefront
{
    __local float4 real[16], imag[16];
    const uint lid = get_local_id(0);
    const float4 pair = vload4(get_global_id(0), samples);

    if ((get_global_id(0) & 1) == 0) {
        real[lid >> 1].lo = pair.even;
        imag[lid >> 1].lo = pair.odd;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((get_global_id(0) & 1) == 1) {
        real[lid >> 1].hi = pair.even;
        imag[lid >> 1].hi = pair.odd;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < 16)
        out[get_group_id(0) * 16 + lid] = hypot(real[lid], imag[lid]);  // expect: bank-conflict(2), bank-conflict(2)
}
