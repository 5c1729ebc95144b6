// Only the first 32 groups clear their counters, as if later groups inherited them.
// options: --target gcn1

// ldslint: local-size=16; local-arg counters=32768
__kernel void tally(__global uint *result, __local uint *counters)  // expect: low-occupancy, partial-wavefront
{
    const int item = get_local_id(0);
    const int group = get_group_id(0);

    if (group < 32)
        for (uint k = item; k < 8192; k += 16)
            counters[k] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    atomic_add(&counters[item], (uint)get_global_id(0));  // expect: uninitialized-read
    barrier(CLK_LOCAL_MEM_FENCE);
    result[get_global_id(0)] = counters[item];
}
