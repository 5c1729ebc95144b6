// The type of a local object includes its address space, and that of a sum does not.
// options: --local-size 64
// verdict: shared=found, own=proved
__kernel void shared(__global int *data)
{
    __local int tile[64];
    __typeof__(tile) other;
    other[0] = get_local_id(0);  // expect: data-race
}

__kernel void own(__global int *data)
{
    __local int tile[64];
    __typeof__(tile[0] + 0) mine;
    mine = get_local_id(0);
}
