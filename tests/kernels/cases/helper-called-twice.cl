// The second call overwrites the scratch that others still read from the first.
// verdict: found

inline float group_sum(float v, __local float *scratch)
{
    const uint lid = get_local_id(0);

    scratch[lid] = v;  // expect: missing-barrier
    for (uint half_size = get_local_size(0) / 2; half_size; half_size >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < half_size)
            scratch[lid] += scratch[lid + half_size];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return scratch[0];
}

// ldslint: local-size=128; local-arg scratch=512
__kernel void standardize(__global float *data, __local float *scratch)
{
    const float v = data[get_global_id(0)];
    const float mean = group_sum(v, scratch) / get_local_size(0);
    const float spread = group_sum((v - mean) * (v - mean), scratch) / get_local_size(0);

    data[get_global_id(0)] = (v - mean) * rsqrt(spread);
}
