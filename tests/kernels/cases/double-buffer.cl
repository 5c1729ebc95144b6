// Two buffers taken in turn need only one barrier in each round.
// verdict: proved

// ldslint: local-size=64
__kernel void smooth(__global float *data, int steps)
{
    __local float buffer[2][64];
    const int lid = get_local_id(0);
    float v = data[get_global_id(0)];

    for (int t = 0; t < steps; t++) {
        buffer[t & 1][lid] = v;
        barrier(CLK_LOCAL_MEM_FENCE);
        v = 0.5f * (v + buffer[t & 1][(lid + 1) & 63]);
    }
    data[get_global_id(0)] = v;
}
