// The row pitch is an argument; only a pitch below 16, which no host passes, makes rows overlap.
// verdict: undecided

// ldslint: local-size=16,16; local-arg tile=2048
__kernel void flip(__global const float *in, __global float *out, __local float *tile, int pitch)
{
    const int x = get_local_id(0), y = get_local_id(1);
    const size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);

    tile[y * pitch + x] = in[at];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[at] = tile[(15 - y) * pitch + x];
}
