// Lanes 0 and 32 share a bank but not a half-wavefront, and a word that all read is broadcast.
// verdict: proved

// ldslint: local-size=64
__kernel void scale(__global float *data)
{
    __local float stage[64];
    const int lid = get_local_id(0);

    stage[lid] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = stage[lid ^ 32] / stage[0];
}
