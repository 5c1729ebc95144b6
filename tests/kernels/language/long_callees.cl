// A function too long to enter may still reset a counter, or poll memory.
// verdict: undecided

#define FOUR(s) s s s s
#define LONG_WORK FOUR(FOUR(FOUR(x = x * 3 + 1;)))

uint reset(__global uint *counter, uint x) { LONG_WORK atomic_xchg(counter, 0); return x; }
uint poll(volatile __global uint *flag, uint x) { LONG_WORK return x + *flag; }

// ldslint: local-size=64
__kernel void tickets(__global uint *counter, __global uint *out)
{
    __local uint slots[64];
    const uint lid = get_local_id(0), ticket = atomic_inc(counter);
    out[lid] = reset(counter, lid);
    if (ticket < 64)
        slots[ticket] = lid;
}

// ldslint: local-size=64
__kernel void polling(__global uint *flag, uint seed)
{
    if (poll(flag, seed))
        barrier(CLK_LOCAL_MEM_FENCE);
}
