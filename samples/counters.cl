// Each of 16 work-items counts in its own 512 words of a buffer that the host sizes.
// The rows start at `lid << 9`, so the atomics all go to one bank.

#define TOTAL (16 * 512)

// ldslint: local-size=16
// ldslint: local-arg counters=32768
__kernel void count_events(__global const uint *events, __global uint *totals, uint slot,
                           __local uint *counters)
{
    const uint lid = get_local_id(0);

    for (uint i = lid; i < TOTAL; i += 16)
        counters[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    atomic_add(&counters[(lid << 9) + slot % 512], events[get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = lid; i < TOTAL; i += 16)
        totals[get_group_id(0) * TOTAL + i] = counters[i];
}
