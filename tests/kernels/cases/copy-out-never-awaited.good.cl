// The corrected twin.
// verdict: proved

#define GENES 96

// ldslint: local-size=32
__kernel void mutate(__global const float *parents, __global const float *noise,  // expect: partial-wavefront
                     __global float *children, const float rate)
{
    __local float genome[GENES];
    const size_t first = get_group_id(0) * GENES;

    event_t loaded = async_work_group_copy(genome, parents + first, GENES, 0);
    wait_group_events(1, &loaded);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint k = get_local_id(0); k < GENES; k += get_local_size(0))
        genome[k] += rate * noise[first + k];
    barrier(CLK_LOCAL_MEM_FENCE);

    event_t stored = async_work_group_copy(children + first, genome, GENES, 0);
    wait_group_events(1, &stored);
}
