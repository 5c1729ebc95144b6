// One wavefront, plain memory, no barrier: the compiler may drop a barrier, the author may not.
// verdict: found

// ldslint: local-size=64
__kernel void reverse(__global int *data)
{
    __local int stage[64];
    const int lid = get_local_id(0);

    stage[lid] = data[get_global_id(0)];
    data[get_global_id(0)] = stage[63 - lid];  // expect: missing-barrier
}
