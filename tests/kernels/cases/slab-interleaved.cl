// The same slabs interleaved word by word: no conflict.
// options: --target gcn1
// verdict: proved

#define WORDS 1024

// ldslint: local-size=8
__kernel void shuffle_slab(__global uint *data)  // expect: low-occupancy, partial-wavefront
{
    __local uint slabs[8 * WORDS];
    __local uint *mine = slabs + get_local_id(0);
    __global uint *row = data + get_global_id(0) * WORDS;

    for (int i = 0; i < WORDS; i++)
        mine[8 * i] = row[i];
    for (int i = 0; i < WORDS; i++)
        row[i] = mine[8 * ((i * 7) % WORDS)];
}
