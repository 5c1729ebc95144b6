// Whichever work-item the argument names, only one writes.
// verdict: proved

// ldslint: local-size=128
__kernel void pivot(__global float *row, int k)
{
    __local float divisor;
    const int lid = get_local_id(0);
    const float mine = row[get_global_id(0)];

    if (lid == (k & 127))
        divisor = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    row[get_global_id(0)] = mine / divisor;
}
