// Each work-item owns a slab of 4 KB. The slabs all start in bank 0, so the work-items
// collide at every step.

#define ITEMS 8
#define WORDS 1024

// ldslint: local-size=8
__kernel void reverse_records(__global uint *records)
{
    __local uint slabs[ITEMS][WORDS];
    const uint lid = get_local_id(0);
    __global uint *record = records + get_global_id(0) * WORDS;

    for (uint i = 0; i < WORDS; i++)
        slabs[lid][i] = record[i];
    for (uint i = 0; i < WORDS; i++)
        record[i] = slabs[lid][WORDS - 1 - i];
}
