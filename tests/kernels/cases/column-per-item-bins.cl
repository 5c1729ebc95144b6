// The bin comes from data, but each work-item keeps to its own column and so to its own bank.
// verdict: proved

#define BINS 32

// ldslint: local-size=64
__kernel void histogram(__global const uchar *pixels, __global uint *total, int count)  // expect: low-occupancy
{
    __local uint bins[BINS * 64];
    const uint lid = get_local_id(0);

    for (int b = 0; b < BINS; b++)
        bins[b * 64 + lid] = 0;
    for (int i = get_global_id(0); i < count; i += get_global_size(0))
        bins[(pixels[i] >> 3) * 64 + lid]++;
    for (int b = 0; b < BINS; b++)
        atomic_add(&total[b], bins[b * 64 + lid]);
}
