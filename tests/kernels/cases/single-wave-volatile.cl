// One wavefront and volatile memory: works in lockstep on 64 lanes, and on nothing narrower.
// verdict: found

// ldslint: local-size=64
__kernel void reverse(__global int *data)
{
    volatile __local int stage[64];
    const int lid = get_local_id(0);

    stage[lid] = data[get_global_id(0)];
    data[get_global_id(0)] = stage[63 - lid];  // expect: lockstep-assumption
}
