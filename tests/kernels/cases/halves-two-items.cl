// Even work-items store .lo and odd ones .hi of one float4: each store rewrites the whole vector,
// so one half is lost.
// options: --target cayman
// verdict: found

// ldslint: local-size=32
__kernel void split_complex(__global const float *samples, __global float4 *out)  // expect: partial-wavefront
{
    __local float4 real[16], imag[16];
    const uint lid = get_local_id(0);
    const float4 pair = vload4(get_global_id(0), samples);

    if ((get_global_id(0) & 1) == 0) {
        real[lid >> 1].lo = pair.even;
        imag[lid >> 1].lo = pair.odd;
    } else {
        real[lid >> 1].hi = pair.even;  // expect: vector-rmw-race
        imag[lid >> 1].hi = pair.odd;  // expect: vector-rmw-race
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < 16)
        out[get_group_id(0) * 16 + lid] = hypot(real[lid], imag[lid]);  // expect: bank-conflict(2), bank-conflict(2)
}
