// Four work-items each store one component of the same local vector, which Clang compiles to a load
// and store of the whole vector (reported for HLSL).
// verdict: found

// ldslint: local-size=64
__kernel void white_balance(__global const float *white, __global float4 *pixels)
{
    __local float4 gain;
    const uint id = get_local_id(0);

    if (id < 4) {
        const float g = 1.0f / white[4 * get_group_id(0) + id];
        switch (id) {
        case 0: gain.x = g; break;
        case 1: gain.y = g; break;  // expect: vector-rmw-race
        case 2: gain.z = g; break;
        default: gain.w = g; break;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const size_t p = get_global_id(0);
    pixels[p] *= gain;
}
