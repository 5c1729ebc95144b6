// Each round adds up what the round before it stored, but no barrier lies between the rounds.

#define GROUP 256

// ldslint: local-size=256
__kernel void sum(__global const float *in, __global float *sums)
{
    __local float partial[GROUP];
    const uint lid = get_local_id(0);

    partial[lid] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint active = GROUP / 2; active > 0; active /= 2) {
        if (lid < active)
            partial[lid] += partial[lid + active];
    }
    if (lid == 0)
        sums[get_group_id(0)] = partial[0];
}
