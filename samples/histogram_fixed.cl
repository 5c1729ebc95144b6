// An atomic increment counts equal bytes correctly.

// ldslint: local-size=256
__kernel void histogram(__global const uchar *bytes, __global uint *totals)
{
    __local uint bins[256];
    const uint lid = get_local_id(0);

    bins[lid] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&bins[bytes[get_global_id(0)]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&totals[lid], bins[lid]);
}
