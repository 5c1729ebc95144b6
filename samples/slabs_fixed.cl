// The slabs are interleaved word by word, so neighbouring work-items use neighbouring banks.
// They still take 32 KB, which leaves room for few groups on a compute unit.

#define ITEMS 8
#define WORDS 1024

// ldslint: local-size=8
__kernel void reverse_records(__global uint *records)
{
    __local uint slabs[WORDS][ITEMS];
    const uint lid = get_local_id(0);
    __global uint *record = records + get_global_id(0) * WORDS;

    for (uint i = 0; i < WORDS; i++)
        slabs[i][lid] = record[i];
    for (uint i = 0; i < WORDS; i++)
        record[i] = slabs[WORDS - 1 - i][lid];
}
