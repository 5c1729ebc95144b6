// The work-item picks the column and not the row, so the atomics go to 16 banks.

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

    atomic_add(&counters[((slot % 512) << 4) + lid], events[get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = lid; i < TOTAL; i += 16)
        totals[get_group_id(0) * TOTAL + i] = counters[i];
}
