// Many work-items may store the same constant to one flag.
// verdict: proved

// ldslint: local-size=256
__kernel void any_negative(__global const float *data, __global int *answer)
{
    __local int seen;

    if (get_local_id(0) == 0)
        seen = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (data[get_global_id(0)] < 0.0f)
        seen = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        answer[get_group_id(0)] = seen;
}
