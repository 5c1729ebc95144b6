// The corrected twin.
// verdict: proved

uint scan_inclusive(__local uint *work, uint v)
{
    const uint me = get_local_id(0);
    work[me] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint d = 1; d < get_local_size(0); d *= 2) {
        const uint left = me >= d ? work[me - d] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        work[me] += left;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return work[me];
}

// ldslint: local-size=64; local-arg work=256
__kernel void bucket_offsets(__global const uint *counts, __global uint *offsets,
                             int rows, __local uint *work)
{
    __local uint base;
    const uint me = get_local_id(0), width = get_local_size(0);
    const size_t first = get_group_id(0) * rows * width;

    if (me == 0)
        base = 0;
    for (int r = 0; r < rows; r++) {
        const uint c = counts[first + r * width + me];
        const uint upto = scan_inclusive(work, c);
        offsets[first + r * width + me] = base + upto - c;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me == width - 1)
            base += upto;
    }
}
