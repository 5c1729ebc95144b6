// The corrected twin.
// verdict: proved

#define NBINS 32

// ldslint: local-size=64
kernel void angle_histogram(global const uchar *angle, uint count, global uint *total)
{
    local uint bins[NBINS];
    const uint lid = get_local_id(0);

    for (uint b = lid; b < NBINS; b += get_local_size(0))
        bins[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_global_id(0); i < count; i += get_global_size(0))
        atomic_inc(&bins[angle[i] >> 3]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint b = lid; b < NBINS; b += get_local_size(0))
        atomic_add(total + b, bins[b]);
}
