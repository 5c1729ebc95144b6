// The corrected twin.
// verdict: proved

// ldslint: local-size=64; local-arg notes=256
__kernel void compare(__global const uint *got, __global const uint *want,
                      __global uint *failures, __local uint *notes)
{
    const size_t me = get_local_id(0), n = get_local_size(0);
    const size_t g = get_global_id(0);

    notes[me] = 0;
    if (got[g] != want[g]) {
        notes[me] = 1 | (got[g] << 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (me == 0) {
        uint bad = 0;
        for (size_t k = 0; k < n; k++)
            bad += notes[k] & 1;
        failures[get_group_id(0)] = bad;
    }
}
