// With a second pair of brackets, the comma is an operator, and each component is 5.
// options: --local-size 64
// verdict: spread=found, listed=proved
__kernel void spread(__global int *data)
{
    __local int tile[64];
    int i = get_local_id(0);
    int2 at = (int2)((i, 5));
    tile[at.x] = i;  // expect: data-race
}

__kernel void listed(__global int *data)
{
    __local int tile[64];
    int i = get_local_id(0);
    int2 at = (int2)((i), (5));
    tile[at.x] = i;
}
