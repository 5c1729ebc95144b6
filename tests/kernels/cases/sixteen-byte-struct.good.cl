// The corrected twin.
// verdict: proved

#define GROUP 64

typedef struct {
    float x, y, z;
    float charge;
    float spare;
} site_t;

// ldslint: local-size=64
__kernel void spring_energy(__global const float4 *sites, __global float *energy)
{
    __local site_t cache[GROUP];
    const uint me = get_local_id(0);
    const float4 p = sites[get_global_id(0)];

    cache[me].x = p.x;
    cache[me].y = p.y;
    cache[me].z = p.z;
    cache[me].charge = p.w;
    barrier(CLK_LOCAL_MEM_FENCE);

    float e = 0.0f;
    for (uint k = 1; k < GROUP; k++) {
        __local const site_t *o = &cache[(me + k) % GROUP];
        const float3 r = (float3)(o->x, o->y, o->z) - p.xyz;
        e += o->charge * dot(r, r);
    }
    energy[get_global_id(0)] = e;
}
