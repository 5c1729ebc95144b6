// The host gives 32 KB to 16 work-items; their atomics all hit one bank, and one work-item clears
// and copies it all.
// options: --target gcn1 --num-groups 2048
// verdict: proved

#define TOTAL 8192

// ldslint: local-size=16; local-arg counters=32768
__kernel void tally(__global uint *result, __local uint *counters)  // expect: low-occupancy, partial-wavefront
{
    const int item = get_local_id(0);
    const int group = get_group_id(0);

    if (item == 0)
        for (uint k = 0; k < TOTAL; k++)
            counters[k] = 0;  // expect: serial-access
    barrier(CLK_LOCAL_MEM_FENCE);

    atomic_add(counters + (item << 9) + (group >> 5), (uint)get_global_id(0));  // expect: bank-conflict(16)
    printf("group %d, item %d\n", group, item);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (item == 0)
        for (uint k = 0; k < TOTAL; k++)
            result[group * TOTAL + k] = counters[k];  // expect: serial-access
}
