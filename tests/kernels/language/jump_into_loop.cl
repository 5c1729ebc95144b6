// A `goto` into a loop cannot be followed, so nothing is claimed.
// verdict: undecided

// ldslint: local-size=64
__kernel void resume(__global int *data, int start)  // expect: not-analyzed
{
    __local int stage[64];
    int round = 0;
    if (start)
        goto middle;
    for (; round < 4; round++) {
        barrier(CLK_LOCAL_MEM_FENCE);
middle:
        stage[get_local_id(0)] = data[round];
    }
}
