// A bound that one work-item publishes is the same for all, so the barriers in the loop are
// uniform.
// verdict: proved

// ldslint: local-size=64
__kernel void rounds(__global const int *count, __global float *data)
{
    __local int todo;
    __local float ring[64];
    const int lid = get_local_id(0);
    float v = data[get_global_id(0)];

    if (lid == 0)
        todo = count[get_group_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int r = 0; r < todo; r++) {
        ring[lid] = v;
        barrier(CLK_LOCAL_MEM_FENCE);
        v += ring[(lid + r) & 63];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    data[get_global_id(0)] = v;
}
