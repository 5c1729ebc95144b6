// Neighbouring work-items touch the same field of neighbouring 16-byte structs, so only every
// fourth bank is used.
// verdict: proved

#define GROUP 64

typedef struct {
    float x, y, z;
    float charge;
} site_t;

// ldslint: local-size=64
__kernel void spring_energy(__global const float4 *sites, __global float *energy)
{
    __local site_t cache[GROUP];
    const uint me = get_local_id(0);
    const float4 p = sites[get_global_id(0)];

    cache[me].x = p.x;  // expect: bank-conflict(4)
    cache[me].y = p.y;  // expect: bank-conflict(4)
    cache[me].z = p.z;  // expect: bank-conflict(4)
    cache[me].charge = p.w;  // expect: bank-conflict(4)
    barrier(CLK_LOCAL_MEM_FENCE);

    float e = 0.0f;
    for (uint k = 1; k < GROUP; k++) {
        __local const site_t *o = &cache[(me + k) % GROUP];
        const float3 r = (float3)(o->x, o->y, o->z) - p.xyz;  // expect: bank-conflict(4), bank-conflict(4), bank-conflict(4)
        e += o->charge * dot(r, r);  // expect: bank-conflict(4)
    }
    energy[get_global_id(0)] = e;
}
