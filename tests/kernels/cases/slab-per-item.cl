// Each of 8 work-items owns 4 KB, so all 8 hit one bank, and two groups of 8 fill a compute unit.
// options: --target gcn1
// verdict: proved

#define WORDS 1024

// ldslint: local-size=8
__kernel void shuffle_slab(__global uint *data)  // expect: low-occupancy, partial-wavefront
{
    __local uint slabs[8 * WORDS];
    __local uint *mine = slabs + get_local_id(0) * WORDS;
    __global uint *row = data + get_global_id(0) * WORDS;

    for (int i = 0; i < WORDS; i++)
        mine[i] = row[i];  // expect: bank-conflict(8)
    for (int i = 0; i < WORDS; i++)
        row[i] = mine[(i * 7) % WORDS];  // expect: bank-conflict(8)
}
