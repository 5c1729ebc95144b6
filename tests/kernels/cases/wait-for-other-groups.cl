// Each group spins until all have arrived, which hangs once there are more groups than can be
// resident.

// ldslint: local-size=256
__kernel void two_phases(__global float *data, volatile __global uint *arrived)
{
    __local float stage[256];
    const int lid = get_local_id(0);

    stage[lid] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (lid == 0) {
        atomic_inc(arrived);
        while (*arrived < get_num_groups(0))  // expect: cross-group-wait
            ;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    data[get_global_id(0)] = stage[255 - lid];
}
